// The verdict on one finding.
#ifndef GPULINT_CONFIRM_JUDGE_VERDICTS_H
#define GPULINT_CONFIRM_JUDGE_VERDICTS_H

#include "confirm/judge/places.h"
#include "confirm/judge/results.h"

// The result has been given its origins and misuses.
void give_verdict(Execution *run, Places *places, Result *result);

#endif
