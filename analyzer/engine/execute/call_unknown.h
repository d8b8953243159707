// Runs the current call where neither a summary nor a model says what it does.
#ifndef GPULINT_ENGINE_EXECUTE_CALL_UNKNOWN_H
#define GPULINT_ENGINE_EXECUTE_CALL_UNKNOWN_H

#include "engine/state/frame.h"

// `callee` is NULL if not even its name is known.
void call_unknown(Frame *frame, Reason reason, const Symbol *callee);
// Gives up on what the callee can reach through one argument.
void call_unknown_pass(Frame *frame, uint32_t index, Cause cause);

#endif
