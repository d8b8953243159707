// Measures how the device's memory moved while a finding's buffers were being lost, and explains any
// difference from the ledger. Both are taken between the same two readings, so they can always be compared.
#include "confirm/judge/delta.h"

#include "confirm/judge/growth.h"
#include "confirm/judge/wording.h"

#include <stdlib.h>

enum { TOLERANCE_PERCENT = 10, WARM_UP_PERCENT = 10, FEWEST_ITERATIONS_FOR_WARM_UP = 4 };

// A finding's losses on one device of one process.
typedef struct {
    const Process *process;
    int device;
    bool is_opencl, has_pool;
    int64_t bytes;
    uint64_t iterations;
    uint32_t first_tick, last_tick;
} Losses;

static Losses *losses_like(GArray *groups, const Origin *origin) {
    for (size_t i = groups->len; i-- > 0;) {
        Losses *group = &g_array_index(groups, Losses, i);
        if (group->process == origin->process && group->device == origin->device) return group;
    }
    Losses group = {origin->process, origin->device, .first_tick = UINT32_MAX};
    g_array_append_val(groups, group);
    return &g_array_index(groups, Losses, groups->len - 1);
}

static GArray *group_losses(const Result *result) {
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(Losses));
    for (size_t i = 0; i < result->origins->len; i++) {
        const Origin *origin = result->origins->pdata[i];
        if (!origin->lost_bytes || !kind_is_on_device(origin->kind)) continue;
        Losses *group = losses_like(groups, origin);
        group->is_opencl |= origin->kind == KIND_OPENCL;
        group->has_pool |= origin->kind == KIND_POOL;
        group->bytes += (int64_t)origin->lost_bytes;
        group->iterations = MAX(group->iterations, origin_iterations(origin));
        group->first_tick = MIN(group->first_tick, origin->first_lost_tick);
        group->last_tick = MAX(group->last_tick, origin->last_lost_tick);
    }
    return groups;
}

// ---- Windows

static const Reading *last_before(const GArray *readings, uint64_t tick) {
    const Reading *reading = &g_array_index(readings, Reading, 0), *last = reading + readings->len - 1;
    while (reading < last && reading[1].tick < tick) reading++;
    return reading;
}

// After the last loss, the reading at which the program's other buffers are most nearly as at the start.
// The choice looks at the ledger only, never at what was measured.
static const Reading *window_end(const GArray *readings, const Reading *start, const Losses *losses) {
    const Reading *best = &g_array_index(readings, Reading, readings->len - 1);
    int64_t wanted = start->ledger.bytes + losses->bytes;
    for (const Reading *reading = best; reading > start && reading->tick >= losses->last_tick; reading--)
        if (llabs(reading->ledger.bytes - wanted) < llabs(best->ledger.bytes - wanted)) best = reading;
    return best;
}

static Delta between(const Reading *start, const Reading *end, TraceSource source) {
    const Ledger *from = &start->ledger, *to = &end->ledger;
    return (Delta){true, source, (int64_t)end->used - (int64_t)start->used,
                   .ledger = {to->bytes - from->bytes, to->paged - from->paged, to->managed - from->managed,
                              to->cached - from->cached}};
}

static bool is_close(int64_t measured, int64_t expected) {
    return llabs(measured - expected) <= llabs(expected) / 100 * TOLERANCE_PERCENT;
}

// What is left of the change once pages, pools and managed memory are allowed for.
static int64_t unexplained(const Delta *delta) {
    int64_t expected = delta->ledger.paged - delta->ledger.managed + delta->ledger.cached;
    int64_t difference = delta->measured - expected;
    return is_close(delta->measured, expected) || llabs(difference) < DEVICE_PAGE_BYTES ? 0 : difference;
}

// Kernels are compiled or loaded in the first iterations, and stay. Those are left out if they show.
static Delta measure_series(const Series *series, const Losses *losses) {
    const GArray *readings = series->readings;
    const Reading *start = last_before(readings, losses->first_tick),
                  *end = window_end(readings, start, losses);
    if (start >= end || start->tick >= losses->last_tick || end->tick < losses->first_tick) return (Delta){0};
    Delta whole = between(start, end, series->source);
    whole.is_partial = start->tick >= losses->first_tick || end->tick < losses->last_tick;
    if (!unexplained(&whole) || losses->iterations < FEWEST_ITERATIONS_FOR_WARM_UP) return whole;

    uint64_t skipped = MAX(1, losses->iterations * WARM_UP_PERCENT / 100);
    uint64_t period = (losses->last_tick - losses->first_tick) / (losses->iterations - 1);
    const Reading *warm = last_before(readings, losses->first_tick + skipped * period + 1);
    if (warm <= start || warm >= end) return whole;
    Delta later = between(warm, end, series->source);
    later.is_after_warm_up = true;
    later.is_partial = end->tick < losses->last_tick;
    return later;
}

static Delta measure_with(const Losses *losses, TraceSource source) {
    const Series *series =
        process_series(losses->process, source, source == SOURCE_CUDA ? losses->device : 0);
    return series ? measure_series(series, losses) : (Delta){0};
}

static Delta measure_losses(const Losses *losses) {
    Delta delta = measure_with(losses, losses->is_opencl ? SOURCE_HOST : SOURCE_CUDA);
    if (!delta.is_measured) delta = measure_with(losses, SOURCE_NVML_PROCESS);
    return delta.is_measured ? delta : measure_with(losses, SOURCE_NVML_DEVICES);
}

// ---- Explanations

static const char *explain_rest(const Delta *delta, const Losses *losses) {
    if (delta->source == SOURCE_HOST)
        return unexplained(delta) < 0 ? "pages that were never touched are not resident"
                                      : "the program's other host memory grew too";
    if (losses->process->header.flags & TRACE_SIMULATED)
        return "the simulated device moves in pages of 2 MiB, which small buffers and pools leave partly "
               "empty";
    if (losses->has_pool && delta->source != SOURCE_CUDA)
        return "a pool reserves memory in large blocks, and NVML cannot see inside it";
    if (delta->source == SOURCE_NVML_PROCESS) return "the driver's or a library's own memory moved too";
    Delta own = measure_with(losses, SOURCE_NVML_PROCESS);
    if (own.is_measured && own.ledger.bytes && !unexplained(&own))
        return "another process moved the rest: NVML's figure for this process agrees with the ledger";
    return "this reading is of the whole device, so another process or the driver's own memory moved the "
           "rest";
}

static const char *explain(Execution *run, const Delta *delta, const Losses *losses) {
    const Ledger *ledger = &delta->ledger;
    if (ledger->bytes && is_close(delta->measured, ledger->bytes)) return NULL;
    if (ledger->managed > 0 && delta->measured < ledger->bytes && unexplained(delta) >= 0)
        return "managed memory that no kernel has touched takes none of the device";
    if (unexplained(delta)) return explain_rest(delta, losses);
    if (delta->source == SOURCE_HOST)
        return "the difference is too small to tell from the program's other host memory";
    if (ledger->cached >= DEVICE_PAGE_BYTES)
        return arena_printf(run->arena, "%s more is cached by a pool", bytes_text(ledger->cached).text);
    if (ledger->cached <= -DEVICE_PAGE_BYTES)
        return arena_printf(run->arena, "%s came from what a pool had cached",
                            bytes_text(-ledger->cached).text);
    if (llabs(delta->measured - ledger->bytes) < DEVICE_PAGE_BYTES)
        return "the driver takes memory in pages of 2 MiB, and the difference is below the page size";
    return "the device rounds each buffer up, a large one to whole pages of 2 MiB";
}

static void add_delta(Delta *sum, const Delta *part) {
    sum->is_measured = true;
    sum->source = part->source;
    sum->measured += part->measured;
    sum->ledger.bytes += part->ledger.bytes;
    sum->is_after_warm_up |= part->is_after_warm_up;
    sum->is_partial |= part->is_partial;
}

Delta delta_measure(Execution *run, const Result *result) {
    g_autoptr(GArray) groups = group_losses(result);
    Delta sum = {0};
    for (size_t i = 0; i < groups->len; i++) {
        const Losses *losses = &g_array_index(groups, Losses, i);
        Delta part = measure_losses(losses);
        sum.is_partial |= !part.is_measured;
        if (!part.is_measured) continue;
        add_delta(&sum, &part);
        if (!sum.explanation) sum.explanation = explain(run, &part, losses);
    }
    if (sum.is_measured) return sum;
    if (groups->len) return (Delta){.explanation = "no two memory readings enclose the loss"};
    if (!result->bytes) return (Delta){0};
    bool is_block = ((const Origin *)result->origins->pdata[0])->kind == KIND_BLOCK;
    return (Delta){.explanation = is_block ? "the blocks lie in memory that their pool already holds"
                                           : "pinned memory is the host's, and not in the device's figure"};
}
