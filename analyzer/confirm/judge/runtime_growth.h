// Memory that grows with every step, and is no leak only because it is released in the end.
#ifndef GPULINT_CONFIRM_JUDGE_RUNTIME_GROWTH_H
#define GPULINT_CONFIRM_JUDGE_RUNTIME_GROWTH_H

#include "confirm/judge/results.h"

// Gives each origin that grows to the finding that foretold it, or else to a new `runtime-growth`. Call it
// once the leaks have their results.
void add_growth_results(Execution *run, GArray *results);
// For a result that has growing origins.
void judge_growth(Execution *run, Result *result);

#endif
