// Says figures and places in words. Whatever names a reading also says whether it was simulated.
#include "confirm/judge/wording.h"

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

const char *kind_noun(TraceKind kind) {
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
                                                      [KIND_BLOCK] = "pool block",
                                                      [KIND_COUNT] = "buffer"};
    return nouns[kind];
}

Words buffers_text(uint64_t count, TraceKind kind) {
    return words("%" PRIu64 " %s%s", count, kind_noun(kind), plural(count));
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
