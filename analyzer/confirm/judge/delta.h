// The change in measured memory that goes with a leak.
#ifndef GPULINT_CONFIRM_JUDGE_DELTA_H
#define GPULINT_CONFIRM_JUDGE_DELTA_H

#include "confirm/judge/results.h"

Delta delta_measure(Execution *run, const Result *result);

#endif
