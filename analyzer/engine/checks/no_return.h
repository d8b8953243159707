// The assumption that a call which ends a branch raises an error, and does not return.
#ifndef GPULINT_ENGINE_CHECKS_NO_RETURN_H
#define GPULINT_ENGINE_CHECKS_NO_RETURN_H

#include "engine/state/frame.h"

// Whether the branch with the release goes on to call a function with no body. The paths `later` lie beyond
// the branch. If so, the buffer is listed as not followed.
bool assume_no_return(Frame *frame, Track *track, const Event *release, Guard later);

#endif
