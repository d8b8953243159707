// Who points to what: the memory as a graph, and where each object can still be reached.
#ifndef GPULINT_ENGINE_STATE_HOLDERS_H
#define GPULINT_ENGINE_STATE_HOLDERS_H

#include "engine/state/frame.h"

// Sets every track's `holders` and `reached`. A place holds one reference, and a variable all of them.
// Variables keep things reachable only on the paths `in_variables`.
void holders_find(Frame *frame, Guard in_variables);
// After holders_find: where the caller can reach the memory at this address.
Guard holders_reach(const Frame *frame, const Term *address);

#endif
