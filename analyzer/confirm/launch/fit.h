// Searches for the largest size, such as a batch's, at which a program fits the simulated device.
#ifndef GPULINT_CONFIRM_LAUNCH_FIT_H
#define GPULINT_CONFIRM_LAUNCH_FIT_H

#include "confirm/launch/launch.h"

#define FIT_PLACEHOLDER "{}"

typedef struct {
    uint64_t low, high;  // both are included
    uint64_t most_bytes; // a limit on the peak beside the device's size, or UINT64_MAX
    void (*report)(uint64_t size, const Execution *run, bool fits); // hears of each run
} FitSearch;

// Returns the run of the largest size that fits, or else that of the lowest. A larger size is taken to need
// no less memory. NULL means that a run failed for another reason than memory, and so gives no answer.
Execution *fit_search(const Launch *launch, const FitSearch *search, uint64_t *size, bool *fits,
                      GError **error);

#endif
