// Reads a folder of traces as one run: the ranks of a job, the children of a script, and the launcher's own.
#include "confirm/traces/replay.h"
#include "confirm/traces/symbols.h"
#include "confirm/traces/user_lines.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_NVML_READINGS = 1 << 14 };

typedef struct {
    const char *path;
    TraceHeader header;
} TraceEntry;

static TraceReader *open_trace(Execution *run, const char *path) {
    g_autoptr(GError) error = NULL;
    TraceReader *reader = trace_reader_open(path, &error);
    if (!reader) execution_add_problem(run, true, "cannot read the trace %s: %s", path, error->message);
    return reader;
}

static int compare_entries(const void *left, const void *right) {
    const TraceEntry *a = left, *b = right;
    if (a->header.rank != b->header.rank) return a->header.rank < b->header.rank ? -1 : 1;
    return strcmp(a->path, b->path);
}

static void read_launcher(Execution *run, TraceReader *reader, const char *path) {
    run->program = reader->header;
    g_array_append_val(run->launchers, reader->header);
    for (TraceRecord record; trace_reader_next(reader, &record);)
        if (record.type == RECORD_LEFT_RUNNING) g_array_append_val(run->left_running, record.site);
    if (reader->state != TRACE_INTACT)
        execution_add_problem(run, true, "the trace %s is %s; copy it again or record the run again", path,
                              reader->state == TRACE_TRUNCATED ? "truncated" : "damaged");
    if (reader->header.lost_records)
        execution_add_problem(run, true,
                              "the end of the trace %s could not be written (%s); free some space, or put "
                              "the traces on another disk with --trace DIR",
                              path, g_strerror(reader->header.write_error));
}

static void list_traces(Execution *run, GDir *listing, const char *folder, GArray *entries) {
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (!g_str_has_suffix(name, TRACE_SUFFIX)) continue;
        const char *path = arena_printf(run->arena, "%s/%s", folder, name);
        g_autoptr(TraceReader) reader = open_trace(run, path);
        if (!reader) continue;
        const TraceHeader *header = &reader->header;
        g_array_append_vals(entries, &(TraceEntry){path, *header}, 1);
        run->flags |= header->flags;
        if (header->flags & TRACE_LAUNCHER) {
            read_launcher(run, reader, path);
            continue;
        }
        Timeline *timeline = &run->timeline;
        timeline->start_time =
            timeline->end_time ? MIN(timeline->start_time, header->start_time) : header->start_time;
        timeline->end_time = MAX(timeline->end_time, header->last_time);
    }
    g_array_sort(entries, compare_entries);
}

static const TraceEntry *launcher_of(const GArray *entries, const TraceHeader *process) {
    for (size_t i = 0; i < entries->len; i++) {
        const TraceEntry *entry = &g_array_index(entries, TraceEntry, i);
        const TraceHeader *header = &entry->header;
        if ((header->flags & TRACE_LAUNCHER) && strcmp(header->host, process->host) == 0 &&
            header->start_time <= process->start_time && process->start_time <= header->last_time)
            return entry;
    }
    return NULL;
}

static void set_ending(TraceHeader *process, uint32_t flags, int32_t status) {
    if (!(flags & TRACE_ENDED)) return;
    process->flags = (process->flags & ~TRACE_ENDED) | (flags & TRACE_ENDED);
    process->exit_status = status;
}

// Takes what the launcher saw of a process: NVML's readings, and its end, since no process sees its own death
// by a signal.
static void read_from_launcher(const TraceEntry *launcher, TraceHeader *process, GArray *readings) {
    if (launcher->header.pid == process->pid)
        set_ending(process, launcher->header.flags, launcher->header.exit_status);
    g_autoptr(TraceReader) reader = trace_reader_open(launcher->path, NULL);
    uint64_t spacing = (process->last_time - process->start_time) / MOST_NVML_READINGS,
             due[SOURCE_COUNT] = {0};
    for (TraceRecord record; reader && trace_reader_next(reader, &record);) {
        bool is_its_own = record.site == (uint32_t)process->pid;
        if (record.type == RECORD_ORPHAN_END && is_its_own)
            set_ending(process, record.flags, (int32_t)record.address);
        if (record.type != RECORD_READING || record.time < due[record.kind]) continue;
        if (record.kind == SOURCE_NVML_PROCESS && !is_its_own) continue;
        due[record.kind] = record.time + spacing;
        g_array_append_val(readings, record);
    }
}

static void note_missing_end(Execution *run, Process *process, const TraceReader *reader, const char *path) {
    const TraceHeader *header = &reader->header;
    process->is_cut_short = reader->state != TRACE_INTACT || header->lost_records;
    if (reader->state != TRACE_INTACT)
        execution_add_problem(run, true,
                              "the trace %s is %s, and only its first %" PRIu32
                              " records were read; copy it again or record the run again",
                              path, reader->state == TRACE_TRUNCATED ? "truncated" : "damaged",
                              process->ticks);
    if (header->lost_records)
        execution_add_problem(run, true,
                              "the last %" PRIu64
                              " events of process %d could not be written (%s); free some space, or "
                              "put the traces on another disk with --trace DIR",
                              header->lost_records, header->pid, g_strerror(header->write_error));
}

static void clear_series(void *series) { g_array_unref(((Series *)series)->readings); }

static void read_process(Execution *run, const GArray *entries, const char *path) {
    g_autoptr(TraceReader) reader = open_trace(run, path);
    if (!reader) return;
    Process *process = ARENA_NEW(run->arena, Process);
    process->header = reader->header;
    process->series = g_array_new(FALSE, FALSE, sizeof(Series));
    g_array_set_clear_func(process->series, clear_series);
    process->shortage.holdings = g_array_new(FALSE, FALSE, sizeof(Holding));
    g_ptr_array_add(run->processes, process);

    g_autoptr(GArray) nvml = g_array_new(FALSE, FALSE, sizeof(TraceRecord));
    const TraceEntry *launcher = launcher_of(entries, &process->header);
    if (launcher) read_from_launcher(launcher, &process->header, nvml);
    replay_trace(run, process, reader, nvml);
    note_missing_end(run, process, reader, path);
}

Execution *execution_read_lives(const char *folder, const StepRange *steps, GError **error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &failure);
    if (!listing) {
        g_autofree char *cause = report_printable(failure->message);
        g_set_error(error, CONFIRM_ERROR, 0, "%s; --trace takes the folder that " TRACE_DIR_VARIABLE " named",
                    cause);
        return NULL;
    }
    Execution *run = execution_new();
    if (steps) {
        run->lives = g_array_new(FALSE, FALSE, sizeof(Life));
        run->wanted_steps = *steps;
    }
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(TraceEntry));
    list_traces(run, listing, folder, entries);
    for (size_t i = 0; i < entries->len; i++) {
        const TraceEntry *entry = &g_array_index(entries, TraceEntry, i);
        if (!(entry->header.flags & TRACE_LAUNCHER)) read_process(run, entries, entry->path);
    }
    symbols_resolve(run, folder);
    user_lines_assign(run);
    return run;
}

Execution *execution_read(const char *folder, GError **error) {
    return execution_read_lives(folder, NULL, error);
}
