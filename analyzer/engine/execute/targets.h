// Sorts the many targets of an indirect call by what they do to buffers.
#ifndef GPULINT_ENGINE_EXECUTE_TARGETS_H
#define GPULINT_ENGINE_EXECUTE_TARGETS_H

#include "engine/state/frame.h"

// One target of each kind. NULL if there are more kinds than `limit`, if one has no summary, or if none of
// them keeps or releases an argument.
const FunctionList *targets_distinct(Frame *frame, const FunctionList *targets, uint32_t limit);
// Of a virtual call on an object whose class is known: that class's own override, or NULL.
Function *targets_own_override(const Frame *frame, const FunctionList *targets);
// Where some target of a virtual call returns a new buffer: one that does, and one that does not if there is
// any. Else NULL.
const FunctionList *targets_by_result(Frame *frame, const FunctionList *targets);

#endif
