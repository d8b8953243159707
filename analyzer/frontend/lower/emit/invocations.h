// Calls whose callee is known.
#ifndef GPULINT_FRONTEND_LOWER_EMIT_INVOCATIONS_H
#define GPULINT_FRONTEND_LOWER_EMIT_INVOCATIONS_H

#include "frontend/lower/emit/body.h"

typedef struct {
    Range range;
    Function *function; // NULL for a call through a pointer
    IrId callee;        // that pointer
    Type *type;         // of the callee
    Type *result;       // a reference if the callee returns one
    Operand object;     // of a method: the place of `*this`
    Node **arguments;
    uint32_t argument_count;
    Node *stream; // of a launch
    bool is_launch, is_virtual, is_implicit;
} Call;

Call call_of(Body *b, Function *function, Range range);
// Emits the call as it stands. `given` are the arguments that precede those of `call`, after its object.
Operand emit_call(Body *b, const Call *call, const IrArgument *given, uint32_t given_count, const Want *want);
// The operand as the callee's parameter `index` takes it.
IrArgument pass_operand(Body *b, const Call *call, uint32_t index, Operand operand, IrSpan span);
IrArgument lower_argument(Body *b, const Call *call, uint32_t index, Node *node);
// The arguments end at the first IR_NONE. Returns the builtin's result, if it has one.
IrId emit_builtin(Body *b, IrBuiltin builtin, const IrId arguments[3], IrSpan span);
// How many of its arguments are not defaults.
uint32_t written_arguments(Body *b, const Call *call);
bool is_named(const Call *call, const char *names);
// For a method that may do anything to its object and its arguments.
Operand lose_call(Body *b, const Call *call);

#endif
