// Whether a leak grows, and how fast.
#ifndef GPULINT_CONFIRM_JUDGE_GROWTH_H
#define GPULINT_CONFIRM_JUDGE_GROWTH_H

#include "confirm/judge/results.h"

// How surely an origin's losses grew with the run, rather than being one batch of buffers.
typedef enum { REPEATS_NOT, REPEATS_BRIEFLY, REPEATS_THROUGHOUT, REPEATS_WITH_THE_WORK } Repetition;
Repetition origin_repetition(const Origin *origin);
uint64_t origin_iterations(const Origin *origin);
bool result_grows(const Result *result, const Origin *origin);
void result_measure_growth(Result *result);

#endif
