// Runs a function's blocks.
#ifndef GPULINT_ENGINE_WALK_H
#define GPULINT_ENGINE_WALK_H

#include "engine/frame.h"

// Afterwards `frame->returned` holds the paths that return, unless the budget ran out.
void walk_function(Frame *frame);

#endif
