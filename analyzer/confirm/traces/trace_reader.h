// Reads a trace record by record, and trusts nothing in it.
#ifndef GPULINT_CONFIRM_TRACES_TRACE_READER_H
#define GPULINT_CONFIRM_TRACES_TRACE_READER_H

#include "confirm/traces/traces.h"
#include "runtime/trace_format.h"

typedef enum { TRACE_INTACT, TRACE_TRUNCATED, TRACE_DAMAGED } TraceState;

typedef struct {
    FILE *file;
    TraceHeader header;
    uint64_t position;
    TraceState state;
    char payload[TRACE_MAX_PAYLOAD + sizeof(TraceRecord)]; // of the last record, with a zero byte after it
} TraceReader;

// The error says what is wrong with the file and what to do, without naming it.
TraceReader *trace_reader_open(const char *path, GError **error);
void trace_reader_close(TraceReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceReader, trace_reader_close)

// False at the end, or where `state` says that the trace stops early. Types and kinds are within range.
bool trace_reader_next(TraceReader *reader, TraceRecord *record);

#endif
