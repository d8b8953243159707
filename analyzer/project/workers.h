// Runs jobs in forked processes, so that a crash, a hang or a runaway costs one job.
#ifndef GPULINT_PROJECT_WORKERS_H
#define GPULINT_PROJECT_WORKERS_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    unsigned workers;
    unsigned seconds, mebibytes; // for one job
} WorkerLimits;

typedef struct {
    const char *cause;
    bool is_crash; // as opposed to a limit
} JobFailure;

typedef struct {
    size_t count;
    // Runs in a worker, which has a copy of the memory as it was when the worker started.
    void (*run)(size_t job, GByteArray *result, void *context);
    // Runs in the caller, once for each job, in any order. Either `result` or `failure` is NULL.
    void (*finish)(size_t job, const GByteArray *result, const JobFailure *failure, void *context);
    // Runs in the caller several times a second. May be NULL.
    void (*tick)(size_t finished, void *context);
    void *context;
    // Does a little of the caller's own work while it waits, and returns false once none is left. May be
    // NULL.
    bool (*meanwhile)(void *context);
} Jobs;

// Returns with every worker gone: true after the last job, and false as soon as the descriptor `stop` can be
// read. It may be -1.
bool workers_run(const Jobs *jobs, WorkerLimits limits, int stop);

#endif
