// The names that a pointer is kept under, for finding its mentions in code that the analysis did not see.
#ifndef GPULINT_FIX_SLOTS_H
#define GPULINT_FIX_SLOTS_H

#include "engine/link/program.h"

// Exactly one of the three is set.
typedef struct {
    const Field *field;       // of any object
    const Symbol *global;     //
    const Function *function; // with `variable`
    IrId variable;
} Slot;

// False for a place that is no whole variable, global or field.
bool slot_of_place(const Function *function, IrId place, Slot *slot);
bool slot_is_at(const Slot *slot, const Function *function, IrId place);
// Whether a value is the slot's pointer, or one into its buffer.
bool slot_holds(const Slot *slot, const Function *function, IrId value);
// Whether the function stores null there.
bool slot_is_cleared_in(const Slot *slot, const Function *function);

bool is_parameter(const Function *function, IrId variable);

#endif
