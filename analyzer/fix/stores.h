// What the program puts into a variable or a field, on any path. The analysis knows that some path leaks;
// adding a release also needs every other path to hold a buffer of its own there, or nothing.
#ifndef GPULINT_FIX_STORES_H
#define GPULINT_FIX_STORES_H

#include "fix/paths.h"

// Exactly one of the three is set.
typedef struct {
    const Field *field;       // of any object
    const Symbol *global;     //
    const Function *function; // with `variable`
    IrId variable;
    bool is_pointee; // the slot is what the variable points to
} Slot;

// In rising order of how much they rule out.
typedef enum { STORE_NONE, STORE_NULL, STORE_FRESH, STORE_FOREIGN } Store;

// False for a place that is no whole variable, global or field.
bool slot_of_place(const Function *function, IrId place, Slot *slot);
bool slot_is_at(const Slot *slot, const Function *function, IrId place);
// Whether a value is the slot's pointer, or one into its buffer.
bool slot_holds(const Slot *slot, const Function *function, IrId value);
bool copies_slot(const Slot *slot, const Function *function, const IrInstruction *instruction);
bool is_parameter(const Function *function, IrId variable);

Store store_by(const Slot *slot, const Function *function, const IrInstruction *instruction);
// The highest of the function's stores.
Store stores_in(const Slot *slot, const Function *function);
// Ends a path at a store; a call that fills the slot through its address may fail to.
PathStep step_for_store(const Slot *slot, const Function *function, const IrInstruction *instruction);
bool returns_fresh(const Function *caller, const IrInstruction *call);

#endif
