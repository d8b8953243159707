// What can be done with the result of an expression.
#ifndef GPULINT_FRONTEND_LOWER_EMIT_OPERANDS_H
#define GPULINT_FRONTEND_LOWER_EMIT_OPERANDS_H

#include "frontend/lower/emit/body.h"

Operand value_operand(const Body *b, IrId value, Type *type);
Operand integer_operand(Body *b, int64_t value);
Operand place_operand(IrId address, Type *type);
// As place_operand, but follows a reference.
Operand variable_operand(Body *b, IrId address, Type *type);
Operand opaque_operand(Body *b, Type *type);
Operand no_operand(const Body *b);
IrId value_of(Body *b, Operand operand);
// Gives a value a temporary to live in.
IrId address_of(Body *b, Operand operand, IrSpan span);
Operand pointee_of(Body *b, Operand pointer);
Operand member_of(Body *b, IrId object, Field *field);
Operand convert(Body *b, Operand operand, Type *type);
// Initializes the place that is wanted.
void store(Body *b, Operand operand, const Want *want);
// Gives up on whatever the operand holds or points to.
void lose_operand(Body *b, Operand operand, IrSpan span);
// The same, but a place keeps its value.
void lose_value(Body *b, Operand operand, IrSpan span);
Operand apply_operator(Body *b, enum CXBinaryOperatorKind op, Operand left, Operand right);

#endif
