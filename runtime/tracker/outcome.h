// Records how a CUDA call ended. The runtime and the driver give these statuses the same numbers.
#ifndef GPULINT_RUNTIME_TRACKER_OUTCOME_H
#define GPULINT_RUNTIME_TRACKER_OUTCOME_H

#include "tracker/tracker.h"

// `kind`, `device` and `bytes` are what the call asked for.
void outcome_failed(Call *call, int status, TraceKind kind, int device, uint64_t bytes);
// For a release that tracker_releasing announced.
void outcome_of_release(Call *call, int status, uint64_t address);
// For a call that acquires and releases nothing: records a failure, after which the program may take an error
// path.
int outcome_of_work(Call *call, int status);
// Notes a status which says that there is no GPU to use.
void outcome_check_driver(const Call *call, int status);
// `direction` is a cudaMemcpyKind.
TraceRecord outcome_copy_record(uint64_t destination, uint64_t source, int direction);

#endif
