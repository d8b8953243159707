// References to a device's primary context, of which the last resets the device.
#ifndef GPULINT_ENGINE_STATE_CONTEXTS_H
#define GPULINT_ENGINE_STATE_CONTEXTS_H

#include "engine/state/frame.h"

void contexts_retain(Frame *frame);
// A release that pairs with the function's own retain cannot end what was acquired before that, since whoever
// acquired it holds a reference too. Any other may be the last.
void contexts_release(Frame *frame);

#endif
