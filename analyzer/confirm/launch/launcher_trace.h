// The launcher's own trace: NVML's readings, and how the program's processes ended.
#ifndef GPULINT_CONFIRM_LAUNCH_LAUNCHER_TRACE_H
#define GPULINT_CONFIRM_LAUNCH_LAUNCHER_TRACE_H

#include "runtime/trace_format.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    TraceHeader header;
    int64_t clock_offset; // in microseconds
} LauncherTrace;

// Returns 0 or an errno.
int launcher_trace_open(LauncherTrace *trace, const char *folder, bool is_simulated);
// Stamps the records with the time. Those that a full disk refuses are counted in the header.
void launcher_trace_append(LauncherTrace *trace, TraceRecord *records, size_t count);
void launcher_trace_close(LauncherTrace *trace);

#endif
