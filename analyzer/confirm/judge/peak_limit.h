// Holds a run's peak to the limit that the user set.
#ifndef GPULINT_CONFIRM_JUDGE_PEAK_LIMIT_H
#define GPULINT_CONFIRM_JUDGE_PEAK_LIMIT_H

#include "confirm/judge/results.h"

// Appends a `runtime-peak`, with its verdict, if the peak is above `most_bytes` or the simulated device's
// size.
void add_peak_result(Confirmation *confirmation, uint64_t most_bytes);

#endif
