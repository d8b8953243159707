// The symbolic memory. A cell that was never written reads as a part of the nearest cell around it, or
// failing that as whatever was there on entry; so a struct of 400 fields is copied by one write.
#ifndef GPULINT_ENGINE_MEMORY_H
#define GPULINT_ENGINE_MEMORY_H

#include "engine/frame.h"

// What is at the address, scalar or aggregate, on any path.
const Value *memory_read(Frame *frame, Term *address);
// The scalar at the address, on the current path.
const Value *memory_load(Frame *frame, Term *address);
const Value *memory_load_value(Frame *frame, const Value *addresses);
// The other written addresses that this one may be, through an array index that is not known. The guards of
// the result mean nothing.
const Value *memory_aliases(Frame *frame, Term *address);

// A store, prepared ahead so that all the stores of one instruction read the memory as it was before them.
typedef struct {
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
