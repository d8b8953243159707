// What all the simulator's stand-ins share: handles, and the way to the tracker.
#include "simulator/simulator.h"

#include "include/gpulint_marks.h"
#include "simulator/ordering.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

// The tracker looks for this, so that no trace made here can pass for a GPU's.
EXPORTED const int gpulint_simulator_is_loaded = 1;

uintptr_t simulated_handle(void) {
    enum { FIRST_HANDLE = 16 }; // the lower numbers are the default streams
    static atomic_uintptr_t next = FIRST_HANDLE;
    return next++;
}

void simulator_name_call(_Atomic bool *was_named, TraceNotice notice, const char *name) {
    if (atomic_exchange(was_named, true)) return;
    gpulint_mark(MARK_FIRST_NOTICE + (int)notice, name);
    if (notice == NOTICE_NOT_SIMULATED && !getenv(TRACE_DIR_VARIABLE))
        (void)fprintf(stderr, "gpulint: the simulator lacks %s\n", name);
}

// Its stream is not known, and it may wait for its result.
int simulator_skip_work(void) {
    ordering_finish_all();
    gpulint_mark(MARK_WORK, NULL);
    return 0;
}

// Programs stop when cuBLASLt offers no algorithm. The algorithm itself is never looked at.
STAND_IN(int, cublasLtMatmulAlgoGetHeuristic,
         (void *handle, void *operation, void *a, void *b, void *c, void *d, void *preference, int wanted,
          void *algorithms, int *found)) {
    *found = wanted > 0;
    return 0;
}
