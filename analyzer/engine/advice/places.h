// Reading the IR's places, each the expression for an address, and writing them back as source.
#ifndef GPULINT_ENGINE_ADVICE_PLACES_H
#define GPULINT_ENGINE_ADVICE_PLACES_H

#include "engine/link/program.h"

static inline const IrExpr *expr_at(const Function *function, IrId id) { return &function->ir->exprs[id]; }

static inline IrId argument_at(const Function *function, const IrInstruction *call, IrId index) {
    return function->ir->arguments[call->first_argument + index].value;
}

// The function whose body a direct call runs, or NULL.
const Function *called_function(const Function *caller, const IrInstruction *call);

// Whether the instruction is a call whose body or model releases something.
bool call_may_release(const Function *function, const IrInstruction *call);

// The place that a value is loaded from, or IR_NONE.
IrId loaded_place(const Function *function, IrId value);
bool is_same_place(const Function *function, IrId a, IrId b);
bool is_load_of(const Function *function, IrId value, IrId place);
// The variable that a place is, or is a member of; IR_NONE if a pointer leads to it.
IrId place_variable(const Function *function, IrId place);
IrShape place_shape(const Function *function, IrId place);

// Source text that means the place. NULL for a temporary, or where it would take a cast or arithmetic.
const char *place_text(Arena *arena, const Function *function, IrId place);
// Likewise for a field of the struct at `base`.
const char *member_text(Arena *arena, const Function *function, IrId base, const char *field);

#endif
