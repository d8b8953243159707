// Sorts the many targets of an indirect call by what they do to buffers.
#ifndef GPULINT_ENGINE_EXECUTE_TARGETS_H
#define GPULINT_ENGINE_EXECUTE_TARGETS_H

#include "engine/state/frame.h"

// One target of each kind. NULL if there are more kinds than `limit`, if one has no summary, or if none of
// them keeps or releases an argument.
const FunctionList *targets_distinct(Frame *frame, const FunctionList *targets, uint32_t limit);

#endif
