// Reading the symbolic memory. A cell that was never written reads as a part of the nearest cell around it,
// or failing that as whatever was there on entry; so a struct of 400 fields is copied by one write.
#ifndef GPULINT_ENGINE_STATE_MEMORY_READ_H
#define GPULINT_ENGINE_STATE_MEMORY_READ_H

#include "engine/state/frame.h"

// What is at the address, scalar or aggregate, on any path.
const Value *memory_read(Frame *frame, Term *address);
// The scalar at the address, on the current path.
const Value *memory_load(Frame *frame, Term *address);
const Value *memory_load_value(Frame *frame, const Value *addresses);
// The other written addresses that this one may be, through an array index that is not known. The guards of
// the result mean nothing.
const Value *memory_aliases(Frame *frame, Term *address);
// Whether the address was never written itself, but may be one that was.
bool memory_is_ambiguous(Frame *frame, Term *address);

// Whether loops' counters pick the address, and nothing else that varies does.
bool memory_is_swept(Term *address);

// The address that stands to `parent` as `child` does to its own parent.
Term *memory_rebase(Terms *terms, Term *child, Term *parent);
// What `child` holds when its parent holds `whole`.
const Value *memory_part(Frame *frame, const Value *whole, Term *child);
// Puts the address among its parent's children.
void memory_list(Frame *frame, Term *address);

#endif
