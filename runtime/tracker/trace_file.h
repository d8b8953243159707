// The process's trace file. The caller serialises all calls.
#ifndef GPULINT_RUNTIME_TRACKER_TRACE_FILE_H
#define GPULINT_RUNTIME_TRACKER_TRACE_FILE_H

#include "trace_format.h"

#include <limits.h>
#include <stddef.h>

typedef struct {
    TraceHeader *header; // NULL until the file is open
    unsigned char *window;
    uint64_t window_start;
    uint64_t clock_offset;
    char path[PATH_MAX];
} TraceFile;

// Returns 0 or an errno.
int trace_file_open(TraceFile *file, const char *folder, uint32_t flags);
// Stamps the record with the time. After a failed write, it only counts what is lost.
void trace_file_append(TraceFile *file, TraceRecord record, const void *payload);
// Needs no serialising. It does nothing with no open file, or in a child of vfork, which sees its parent's.
void trace_file_note_exit(TraceFile *file, int status);
// Lets go of the file and leaves it as it is.
void trace_file_forget(TraceFile *file);

uint64_t monotonic_time(void);

#endif
