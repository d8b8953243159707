// What went wrong with a run as a whole.
#ifndef GPULINT_CONFIRM_JUDGE_DIAGNOSIS_H
#define GPULINT_CONFIRM_JUDGE_DIAGNOSIS_H

#include "confirm/traces/execution.h"

// Adds to the run's problems.
void diagnose(Execution *run);

#endif
