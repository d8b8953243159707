// The operands of the call that is being run, which are in `frame->now`.
#ifndef GPULINT_ENGINE_EXECUTE_OPERANDS_H
#define GPULINT_ENGINE_EXECUTE_OPERANDS_H

#include "engine/state/frame.h"

// The address that the argument was loaded from, where that is one place; else NULL.
Term *call_argument_source(Frame *frame, uint32_t index);
// Stores the result, if the call has a target.
void call_return(Frame *frame, Term *result);

#endif
