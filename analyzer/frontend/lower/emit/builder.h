// Builds a function's expressions, instructions and blocks.
#ifndef GPULINT_FRONTEND_LOWER_EMIT_BUILDER_H
#define GPULINT_FRONTEND_LOWER_EMIT_BUILDER_H

#include "frontend/lower/emit/body.h"

void open_body(Body *b, Unit *unit, Function *function, const Steps *steps);
void close_body(Body *b);
bool is_over_budget(const Body *b);
const IrExpr *expr_at(const Body *b, IrId id);
bool is_constant(const Body *b, IrId id, int64_t *value);
IrId make_constant(Body *b, int64_t value, IrShape shape);
IrId make_integer(Body *b, int64_t value);
IrId make_literal(Body *b, int64_t hash, IrShape shape);
IrId make_opaque(Body *b, IrShape shape);
IrId make_address(Body *b, IrExprKind kind, IrId left);
IrId make_function(Body *b, Function *function);
IrId make_field(Body *b, IrId object, Field *field);
IrId make_container(Body *b, IrId member, Field *field);
IrId make_element(Body *b, IrId pointer, IrId index, Type *element);
IrId make_load(Body *b, IrId address, IrShape shape);
IrId make_load_of(Body *b, Operand place);
IrId make_binary(Body *b, IrOperator op, IrId left, IrId right, const Type *operands);
void emit(Body *b, IrInstruction instruction, const IrArgument *arguments);
void emit_assign(Body *b, IrId address, IrId value, IrSpan span);
void emit_lost(Body *b, IrId address, IrSpan span);
// A call that the source does not spell, with at most two arguments; the others are IR_NONE.
void emit_simple_call(Body *b, Function *function, IrId target, IrId first, IrId second, IrSpan span);
IrId new_block(Body *b);
// Falls through into the block, and goes on in it.
void enter_block(Body *b, IrId block);
// These end the block. What follows is unreachable until a block is entered.
void end_with_goto(Body *b, IrId target, IrSpan span);
void end_with_branch(Body *b, IrId condition, IrId then, IrId otherwise, IrSpan span);
void end_with(Body *b, IrExitKind exit, IrSpan span);
// Goes on where the condition holds, and returns the block for where it does not.
IrId begin_if(Body *b, IrId condition, IrSpan span);

#endif
