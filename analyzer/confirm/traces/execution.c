// Makes and frees an Execution, and answers questions about it.
#include "confirm/traces/execution.h"

static void clear_dump(void *element) {
    const Dump *dump = element;
    g_free((void *)dump->label);
    g_free((void *)dump->rows);
}

static void clear_process(void *element) {
    const Process *process = element;
    g_array_unref(process->series);
    g_array_unref(process->shortage.holdings);
}

static void clear_peak(void *peak) { g_array_unref(((Peak *)peak)->holdings); }

Execution *execution_new(void) {
    Execution *run = g_new0(Execution, 1);
    run->arena = arena_new();
    run->processes = g_ptr_array_new_with_free_func(clear_process);
    run->origins = g_ptr_array_new();
    run->stacks = g_ptr_array_new();
    run->misuses = g_ptr_array_new();
    run->phases = g_ptr_array_new();
    run->peaks = g_ptr_array_new_with_free_func(clear_peak);
    run->launchers = g_array_new(FALSE, FALSE, sizeof(TraceHeader));
    run->left_running = g_array_new(FALSE, FALSE, sizeof(int32_t));
    run->stacks_by_key = g_hash_table_new(g_str_hash, g_str_equal);
    run->modules_by_key = g_hash_table_new(g_str_hash, g_str_equal);
    run->phases_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    run->dumps = g_array_new(FALSE, FALSE, sizeof(Dump));
    g_array_set_clear_func(run->dumps, clear_dump);
    run->problems = g_array_new(FALSE, FALSE, sizeof(Problem));
    for (int i = 0; i < NOTICE_COUNT; i++) run->notices[i] = g_ptr_array_new();
    return run;
}

void execution_free(Execution *run) {
    GPtrArray *lists[] = {run->processes, run->origins, run->stacks, run->misuses, run->phases, run->peaks};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_ptr_array_unref(lists[i]);
    for (int i = 0; i < NOTICE_COUNT; i++) g_ptr_array_unref(run->notices[i]);
    g_hash_table_unref(run->stacks_by_key);
    g_hash_table_unref(run->modules_by_key);
    g_hash_table_unref(run->phases_by_name);
    g_array_unref(run->launchers);
    g_array_unref(run->left_running);
    g_array_unref(run->dumps);
    if (run->lives) g_array_unref(run->lives);
    g_array_unref(run->problems);
    arena_free(run->arena);
    g_free(run);
}

// ---- Questions about a run

void execution_add_problem(Execution *run, bool is_error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_append_vals(run->problems, &(Problem){arena_strdup(run->arena, text), is_error}, 1);
}

bool execution_is_simulated(const Execution *run) { return run->flags & TRACE_SIMULATED; }

// Descriptors can be made with no driver, and say nothing of a program that then could not start.
bool execution_was_tracked(const Execution *run) {
    if (run->memory_acquisitions) return true;
    if (run->notices[NOTICE_NO_DRIVER]->len) return false;
    for (size_t i = 0; i < run->processes->len; i++) {
        const Process *process = run->processes->pdata[i];
        if (process->injected_failure || process->shortage.stack) return true;
    }
    return run->acquisitions > 0 || run->misuses->len > 0;
}

bool process_ended_well(const Process *process) {
    const TraceHeader *header = &process->header;
    return (header->flags & TRACE_EXITED) && header->exit_status == 0 && !process->is_cut_short;
}

const Series *process_series(const Process *process, TraceSource source, int device) {
    for (size_t i = 0; i < process->series->len; i++) {
        const Series *series = &g_array_index(process->series, Series, i);
        if (series->source == source && series->device == device) return series;
    }
    return NULL;
}

const Reading *process_reading_at(const Process *process, int device, uint32_t tick) {
    const Series *series = process_series(process, SOURCE_CUDA, device);
    if (!series) series = process_series(process, SOURCE_NVML_PROCESS, 0);
    if (!series) series = process_series(process, SOURCE_NVML_DEVICES, 0);
    if (!series) return NULL;
    const Reading *first = &g_array_index(series->readings, Reading, 0),
                  *reading = first + series->readings->len - 1;
    while (reading > first && reading->tick > tick) reading--;
    return reading->free == TRACE_UNKNOWN ? NULL : reading;
}

uint64_t ledger_footprint(const Ledger *ledger) {
    return (uint64_t)MAX(ledger->paged - ledger->managed + ledger->cached, 0);
}

const Peak *execution_peak(const Execution *run) {
    const Peak *highest = NULL;
    for (size_t i = 0; i < run->peaks->len; i++) {
        const Peak *peak = run->peaks->pdata[i];
        if (peak->device != PINNED_MEMORY && peak->most.bytes > (highest ? highest->most.bytes : 0))
            highest = peak;
    }
    return highest;
}

bool execution_fits(const Execution *run, uint64_t most_bytes) {
    for (size_t i = 0; i < run->processes->len; i++)
        if (((const Process *)run->processes->pdata[i])->shortage.stack) return false;
    const Peak *peak = execution_peak(run);
    return !peak || peak->most.bytes <= most_bytes;
}

TraceSource execution_main_source(const Execution *run) {
    static const TraceSource best_first[] = {SOURCE_CUDA, SOURCE_HOST, SOURCE_NVML_PROCESS,
                                             SOURCE_NVML_DEVICES};
    for (size_t i = 0; i < G_N_ELEMENTS(best_first); i++)
        if (run->timeline.is_measured[best_first[i]]) return best_first[i];
    return SOURCE_COUNT;
}

uint64_t buffer_footprint(TraceKind kind, uint64_t bytes) {
    enum { SMALL_BUFFER_UNIT = 512 };
    if (kind == KIND_POOL || kind == KIND_OPENCL) return bytes;
    uint64_t spare = (bytes > DEVICE_PAGE_BYTES / 2 ? DEVICE_PAGE_BYTES : SMALL_BUFFER_UNIT) - 1;
    return (bytes + spare) & ~spare;
}

size_t timeline_slot(const Timeline *timeline, uint64_t time) {
    return (time - timeline->start_time) / ((timeline->end_time - timeline->start_time) / TIMELINE_SLOTS + 1);
}
