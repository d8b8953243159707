// Calls: by the callee's summary, by its model, or as a call of something unknown. The current instruction's
// operands are in `frame->now`.
#ifndef GPULINT_ENGINE_CALLS_H
#define GPULINT_ENGINE_CALLS_H

#include "engine/frame.h"

void call_run(Frame *frame);
void call_by_model(Frame *frame, const Model *model);
void call_by_summary(Frame *frame, const Function *callee);

const IrArgument *call_argument(const Frame *frame, uint32_t index);
bool call_argument_is_aggregate(const Frame *frame, uint32_t index);
// The address that the argument was loaded from, where that is one place; else NULL.
Term *call_argument_source(Frame *frame, uint32_t index);
// Stores the result, if the call has a target.
void call_return(Frame *frame, Term *result);

#endif
