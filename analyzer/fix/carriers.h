// The variables and fields that a buffer's pointer may pass through, on any path and in any function.
#ifndef GPULINT_FIX_CARRIERS_H
#define GPULINT_FIX_CARRIERS_H

#include "engine/link/step.h"
#include "fix/slots.h"

// Returns an array of Slot: first `held`, then whatever holds the buffer while it is being acquired, and all
// that those are copied or passed to. Returns NULL if they are too many to check.
GArray *carriers_of(const Program *program, Slot held, const Step *acquired);

#endif
