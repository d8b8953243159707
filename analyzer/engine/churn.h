// Work that every iteration of a loop repeats to no purpose.
#ifndef GPULINT_ENGINE_CHURN_H
#define GPULINT_ENGINE_CHURN_H

#include "engine/loops.h"
#include "engine/summary.h"

// After the second pass. The two tracks are one buffer of the source, in each of the passes.
void churn_judge_buffer(Frame *frame, const LoopRun *run, const Track *first, const Track *second);
// Likewise, for trims and for the scratch buffers of callees.
void churn_judge_calls(Frame *frame, const LoopRun *run);
// Puts the function's first scratch buffer, or a callee's, into its summary.
void churn_save_scratch(Saver *saver, Summary *summary);

#endif
