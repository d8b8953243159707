// Runs independent jobs on several threads.
#ifndef GPULINT_BASE_CREW_H
#define GPULINT_BASE_CREW_H

#include <stddef.h>

typedef struct {
    size_t count;
    void (*run)(size_t job, unsigned thread, void *context); // the caller's thread is 0
    void (*tick)(size_t finished, void *context);            // on the caller's thread; may be NULL
    void *context;
} CrewJobs;

// Returns when all are done and no other thread is left, so the process may fork again. If no thread can be
// had, the caller's does all the work.
void crew_run(const CrewJobs *jobs, unsigned threads);

#endif
