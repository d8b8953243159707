// The header is written again after each record, so that the trace can be read while the program runs.
#include "confirm/launch/launcher_trace.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

static uint64_t now(const LauncherTrace *trace) {
    return (uint64_t)(g_get_monotonic_time() + trace->clock_offset) * 1000;
}

static bool write_header(LauncherTrace *trace) {
    trace->header.last_time = now(trace);
    return pwrite(fileno(trace->file), &trace->header, sizeof trace->header, 0) == sizeof trace->header;
}

int launcher_trace_open(LauncherTrace *trace, const char *folder, bool is_simulated) {
    uint32_t flags = TRACE_LAUNCHER | (is_simulated ? TRACE_SIMULATED : 0);
    *trace = (LauncherTrace){
        .header = {TRACE_MAGIC, TRACE_VERSION, flags, .length = sizeof trace->header, .rank = -1},
        .clock_offset = g_get_real_time() - g_get_monotonic_time()};
    trace->header.start_time = now(trace);
    gethostname(trace->header.host, sizeof trace->header.host - 1);
    g_autofree char *path =
        g_strdup_printf("%s/%s-%d-launcher" TRACE_SUFFIX, folder, trace->header.host, getpid());
    trace->file = fopen(path, "wbe");
    if (trace->file && write_header(trace) && fseek(trace->file, sizeof trace->header, SEEK_SET) == 0)
        return 0;
    int error = errno ? errno : ENOSPC;
    if (trace->file) fclose(trace->file);
    g_remove(path);
    return error;
}

void launcher_trace_append(LauncherTrace *trace, TraceRecord *records, size_t count) {
    if (!count) return;
    TraceHeader *header = &trace->header;
    for (size_t i = 0; i < count; i++) records[i].time = now(trace);
    if (!header->write_error &&
        (fwrite(records, sizeof *records, count, trace->file) != count || fflush(trace->file) != 0))
        header->write_error = errno;
    if (header->write_error)
        header->lost_records += count;
    else
        header->length += count * sizeof *records;
    write_header(trace);
}

void launcher_trace_close(LauncherTrace *trace) {
    write_header(trace);
    fclose(trace->file);
}
