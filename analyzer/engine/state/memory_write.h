// Writing the symbolic memory.
#ifndef GPULINT_ENGINE_STATE_MEMORY_WRITE_H
#define GPULINT_ENGINE_STATE_MEMORY_WRITE_H

#include "engine/state/events.h"
#include "engine/state/memory_read.h"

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

// The choices of a global's cell are what it held, or a callee's unknown contents, which take nothing away.
bool memory_is_only_scribbled(const Term *address, const Choice *choices, uint32_t count);

#endif
