// Finds the buffers that are lost, and works out how.
#ifndef GPULINT_ENGINE_LOSSES_H
#define GPULINT_ENGINE_LOSSES_H

#include "engine/loops.h"

// Opens a case for what is lost on the paths `among`; variables still hold their buffers on `in_variables`.
// With `run`, only for what that loop acquired. Returns false, without calling holders_find, if there was
// nothing to look at.
bool losses_judge(Frame *frame, Guard among, Guard in_variables, const LoopRun *run);

#endif
