// Runs a function's blocks.
#ifndef GPULINT_ENGINE_EXECUTE_WALK_H
#define GPULINT_ENGINE_EXECUTE_WALK_H

#include "engine/state/events.h"

// The result means nothing if the budget ran out.
Ending walk_function(Frame *frame);

#endif
