// What a counted object keeps alive, in the source's words.
#ifndef GPULINT_ENGINE_STATE_CHAINS_H
#define GPULINT_ENGINE_STATE_CHAINS_H

#include "engine/state/frame.h"

// The chain by which the object keeps memory alive: "`node` → `hidden` → `storage`". NULL if none is known.
const char *references_chain(Frame *frame, const Track *track);
// The name of an object that it keeps alive although the code has released that; or NULL.
const char *references_retained(Frame *frame, const Track *track);

#endif
