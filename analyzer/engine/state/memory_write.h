// Writing the symbolic memory.
#ifndef GPULINT_ENGINE_STATE_MEMORY_WRITE_H
#define GPULINT_ENGINE_STATE_MEMORY_WRITE_H

#include "engine/state/memory_read.h"

// A store, prepared ahead so that all the stores of one instruction read the memory as it was before them.
typedef struct Store {
    Term *address;
    const Value *value;
    Guard guard;        // within the current path
    const Step *inner;  // where in a callee it happens
    const Field *named; // the field that the callee's store names
    bool is_computed;
    bool is_scribble; // as memory_scribble
} Store;

void memory_store(Frame *frame, const Store *store);
// Stores a scalar at each of the addresses.
void memory_assign(Frame *frame, const Value *addresses, const Value *value, Guard guard);
// Appends to an array of Store what copies the aggregate at `source` to `to.address`.
void memory_plan_copy(Frame *frame, GArray *stores, Store to, Term *source);
void memory_commit(Frame *frame, const GArray *stores);
void memory_end_life(Frame *frame, IrId variable);
// Gives the memory at the address the unknown `contents`, unless it points to buffers that are still
// followed.
void memory_scribble(Frame *frame, Term *address, Term *contents, Guard guard);

#endif
