// Deals the references to an object out among the cells that point to it.
#ifndef GPULINT_ENGINE_STATE_DEALING_H
#define GPULINT_ENGINE_STATE_DEALING_H

#include "engine/state/frame.h"

// Gives each further reference its holders, and leaves the referent the rest.
void dealing_deal(Frame *frame, Track *referent);
// A reference to the caller's object that the function only adds, as a `retain` does. It is the caller's.
bool reference_is_for_caller(const Frame *frame, const Track *reference);

#endif
