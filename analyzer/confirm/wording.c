// Says figures and places in words. Whatever names a reading also says whether it was simulated.
#include "confirm/wording.h"

#include "report/words.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { CALLERS_SHOWN = 4 };

static Words words(const char *format, ...) G_GNUC_PRINTF(1, 2);
static Words words(const char *format, ...) {
    Words result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Words bytes_text(uint64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    if (bytes < 1024) return words("%" PRIu64 " byte%s", bytes, plural(bytes));
    size_t unit = 0;
    uint64_t size = 1024;
    for (; unit + 1 < G_N_ELEMENTS(units) && bytes / size >= 1024; unit++) size *= 1024;
    if (bytes % size == 0) return words("%" PRIu64 " %s", bytes / size, units[unit]);
    return words("%.1f %s", (double)bytes / (double)size, units[unit]);
}

Words change_text(int64_t bytes) {
    return words("%s%s",
                 bytes > 0   ? "+"
                 : bytes < 0 ? "-"
                             : "",
                 bytes_text(bytes < 0 ? -(uint64_t)bytes : (uint64_t)bytes).text);
}

Words buffers_text(uint64_t count, TraceKind kind) {
    static const char *const nouns[KIND_COUNT + 1] = {[KIND_DEVICE] = "device buffer",
                                                      [KIND_POOL] = "pool buffer",
                                                      [KIND_MANAGED] = "managed buffer",
                                                      [KIND_PINNED] = "pinned buffer",
                                                      [KIND_GRAPH] = "graph buffer",
                                                      [KIND_PHYSICAL] = "physical allocation",
                                                      [KIND_REGISTERED] = "pinned range",
                                                      [KIND_ARRAY] = "CUDA array",
                                                      [KIND_OPENCL] = "OpenCL buffer",
                                                      [KIND_STREAM] = "stream",
                                                      [KIND_EVENT] = "event",
                                                      [KIND_MEMORY_POOL] = "memory pool",
                                                      [KIND_HANDLE] = "library handle",
                                                      [KIND_DESCRIPTOR] = "descriptor",
                                                      [KIND_COUNT] = "buffer"};
    return words("%" PRIu64 " %s%s", count, nouns[kind], plural(count));
}

Words ending_text(const TraceHeader *process) {
    int status = process->exit_status;
    if (process->flags & TRACE_EXITED) return words("exited with status %d", status);
    if (!(process->flags & TRACE_KILLED)) return words("was killed, or is still running");
    if (status == SIGINT) return words("was interrupted");
    return words("was killed by signal %d (%s)", status, g_strsignal(status));
}

Words process_text(const Process *process) {
    const TraceHeader *header = &process->header;
    return header->rank >= 0 ? words("rank %d", header->rank) : words("process %d", header->pid);
}

Words reading_text(const Execution *run, TraceSource source) {
    if (source == SOURCE_HOST) return words("resident host memory");
    if (execution_is_simulated(run)) return words("simulated device memory");
    if (source == SOURCE_CUDA) return words("device memory (cudaMemGetInfo)");
    return words(source == SOURCE_NVML_PROCESS ? "this process's device memory (NVML)"
                                               : "all devices' memory (NVML)");
}

const char *phase_name(const Phase *phase) { return phase->name ? phase->name : "(start)"; }

bool execution_has_phases(const Execution *run) { return run->phases->len > 1; }
bool phase_is_shown(const Phase *phase) { return phase->name || phase->acquired_bytes || phase->steps; }

// ---- Places

const char *frame_text(Execution *run, const Frame *frame) {
    const char *function = frame->function ? frame->function : "?";
    if (!frame->path) return function;
    g_autofree char *name = g_path_get_basename(frame->path);
    return arena_printf(run->arena, "%s (%s:%" PRIu32 ")", function, name, frame->line);
}

const char *stack_text(Execution *run, const Stack *stack) {
    g_autoptr(GString) text = g_string_new(stack->call);
    for (size_t i = 0; i < MIN(stack->frame_count, CALLERS_SHOWN); i++)
        g_string_append_printf(text, "%s%s", i ? " < " : " in ", frame_text(run, &stack->frames[i]));
    if (stack->frame_count > CALLERS_SHOWN) g_string_append(text, " < ...");
    return arena_strdup(run->arena, text->str);
}

// ---- Results

static const char *growth_text(Execution *run, const Result *result) {
    if (!result->bytes_per_iteration) return "grows with every iteration";
    const char *rate =
        arena_printf(run->arena, "grows by %s per iteration", bytes_text(result->bytes_per_iteration).text);
    if (result->iterations_left == TRACE_UNKNOWN) return rate;
    return arena_printf(run->arena, "%s; %s device is full after %" PRIu64 " more", rate,
                        execution_is_simulated(run) ? "the simulated" : "this", result->iterations_left);
}

static const char *delta_text(Execution *run, const Delta *delta) {
    if (!delta->is_measured) return arena_printf(run->arena, "no memory delta: %s", delta->explanation);
    return arena_printf(
        run->arena, "measured%s%s: %s %s, ledger %s%s%s", delta->is_after_warm_up ? " after warm-up" : "",
        delta->is_partial ? " over part of the run" : "", reading_text(run, delta->source).text,
        change_text(delta->measured).text, change_text(delta->ledger.bytes).text,
        delta->explanation ? "; " : "", delta->explanation ? delta->explanation : "");
}

GPtrArray *result_details(Execution *run, const Result *result) {
    GPtrArray *details = g_ptr_array_new();
    if (result->grows) g_ptr_array_add(details, (void *)growth_text(run, result));
    if (result->delta.is_measured || result->delta.explanation)
        g_ptr_array_add(details, (void *)delta_text(run, &result->delta));
    if (result->caveat) g_ptr_array_add(details, (void *)result->caveat);
    if (result->is_matched_by_order)
        g_ptr_array_add(
            details, "matched by order: no other unexplained loss can be the buffer that this line replaced");
    if (result->is_matched_by_function)
        g_ptr_array_add(details, "matched by function alone, since the program has no source lines");
    return details;
}

static const char *cache_setting_text(Execution *run) {
    if (!run->pool_threshold) return "the release threshold is 0, so the next synchronisation gives it back";
    const Stack *stack = run->pool_threshold_set_at;
    return arena_printf(
        run->arena,
        "cudaMemPoolAttrReleaseThreshold is %s%s%s; lower it, or call cudaMemPoolTrimTo when the phase ends",
        run->pool_threshold == UINT64_MAX ? "unlimited" : bytes_text(run->pool_threshold).text,
        stack->frame_count ? ", set in " : "", stack->frame_count ? frame_text(run, stack->frames) : "");
}

// Less than a page is only the unused end of the pool's last one.
const char *cached_text(Execution *run) {
    const Phase *most = NULL;
    for (size_t i = 0; i < run->phases->len; i++) {
        const Phase *phase = run->phases->pdata[i];
        if (phase->most_added_to_cache >= (most ? most->most_added_to_cache + 1 : DEVICE_PAGE_BYTES))
            most = phase;
    }
    if (!most) return NULL;
    const char *when = execution_has_phases(run)
                           ? arena_printf(run->arena, "after the phase `%s`", phase_name(most))
                           : "at the end";
    return arena_printf(run->arena, "%s is cached by a %smemory pool %s, and not leaked: %s",
                        bytes_text(most->cached_bytes).text, execution_is_simulated(run) ? "simulated " : "",
                        when, cache_setting_text(run));
}
