// What reading and writing the symbolic memory share.
#ifndef GPULINT_ENGINE_MEMORY_PARTS_H
#define GPULINT_ENGINE_MEMORY_PARTS_H

#include "engine/frame.h"

// The address that stands to `parent` as `child` does to its own parent.
Term *memory_rebase(Terms *terms, Term *child, Term *parent);
// What `child` holds when its parent holds `whole`.
const Value *memory_part(Frame *frame, const Value *whole, Term *child);
// Puts the address among its parent's children.
void memory_list(Frame *frame, Term *address);
// Whether the address was never written itself, but may be one that was.
bool memory_is_ambiguous(Frame *frame, Term *address);

#endif
