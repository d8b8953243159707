// traces/trends.c finds what grows. This leaves out what is reported as a leak, and words the rest.
#include "confirm/judge/runtime_growth.h"

#include "confirm/judge/runtime_findings.h"
#include "confirm/judge/wording.h"

#include <inttypes.h>

// A pool's slabs pile up with its blocks, and then the blocks' own lines say more.
static bool has_troubled_blocks(const Execution *run, const Process *process) {
    for (size_t i = 0; i < run->origins->len; i++) {
        const Origin *origin = run->origins->pdata[i];
        if (origin->process == process && origin->kind == KIND_BLOCK &&
            (origin->lost_count > 1 || origin->trend.bytes_per_step))
            return true;
    }
    return false;
}

static Result *result_with(GArray *results, const Origin *origin, bool (*fits)(const Result *)) {
    for (size_t i = 0; i < results->len; i++) {
        Result *result = &g_array_index(results, Result, i);
        if (fits(result) && g_ptr_array_find(result->origins, origin, NULL)) return result;
    }
    return NULL;
}

static bool is_any(G_GNUC_UNUSED const Result *result) { return true; }
static bool foretells_growth(const Result *result) {
    return rule_is(result->finding.rule, "escape-accumulates");
}

static bool is_explained(const Execution *run, GArray *results, const Origin *origin) {
    return (2 * origin->lost_count >= origin->trend.top.count && result_with(results, origin, is_any)) ||
           (origin->backs_pool && has_troubled_blocks(run, origin->process));
}

static Result *new_result(Execution *run, GArray *results, const Origin *origin) {
    const Stack *stack = origin->stack;
    Finding finding = finding_at_user_line(runtime_rule(RULE_RUNTIME_GROWTH), stack);
    finding.message =
        arena_printf(run->arena, "what `%s` acquires here piles up with every step", stack->call);
    finding.help = origin->backs_pool
                       ? "bound what the pool keeps, or let it reuse blocks of other sizes"
                       : "release these buffers when their step ends, or bound what keeps them";
    return runtime_result_for(run, results, &finding, stack);
}

void add_growth_results(Execution *run, GArray *results) {
    for (size_t i = 0; i < run->origins->len; i++) {
        Origin *origin = run->origins->pdata[i];
        if (!origin->trend.bytes_per_step || is_explained(run, results, origin)) continue;
        Result *result = origin->lost_count ? NULL : result_with(results, origin, foretells_growth);
        g_ptr_array_add((result ? result : new_result(run, results, origin))->growing, origin);
    }
}

// ---- The verdict

// The device rounds each buffer up.
static double footprint_per_step(const Origin *origin) {
    const Trend *trend = &origin->trend;
    uint64_t each = MAX(trend->top.bytes / MAX(trend->top.count, 1), 1);
    return (double)trend->bytes_per_step * (double)buffer_footprint(origin->kind, each) / (double)each;
}

// All that grows on the device fills it together, from its peak on.
static uint64_t steps_left(const Execution *run, const Origin *origin) {
    const Peak *peak = origin->peak;
    if (!kind_is_on_device(origin->kind) || origin->kind == KIND_MANAGED) return TRACE_UNKNOWN;
    const Reading *reading = process_reading_at(origin->process, origin->device, origin->trend.last_tick);
    if (!reading) return TRACE_UNKNOWN;
    double rate = 0;
    for (size_t i = 0; i < run->origins->len; i++) {
        const Origin *other = run->origins->pdata[i];
        if (other->peak == peak && other->kind != KIND_BLOCK && other->kind != KIND_MANAGED)
            rate += footprint_per_step(other);
    }
    double room = (double)reading->free + (double)ledger_footprint(&reading->ledger) -
                  (double)ledger_footprint(&peak->ledger);
    return (uint64_t)CLAMP(room / rate, 0, 1e18);
}

static void add_up(const Execution *run, Result *result) {
    uint64_t in_process = 0;
    const Origin *previous = NULL;
    for (size_t i = 0; i < result->growing->len; i++) {
        const Origin *origin = result->growing->pdata[i];
        if (previous && previous->process != origin->process) in_process = 0;
        in_process += origin->trend.bytes_per_step;
        result->bytes_per_iteration = MAX(result->bytes_per_iteration, in_process);
        uint64_t left = steps_left(run, origin);
        result->iterations_left = MIN(result->iterations_left, left);
        result->count += origin->trend.top.count;
        result->bytes += origin->trend.top.bytes;
        previous = origin;
    }
}

void judge_growth(Execution *run, Result *result) {
    const Origin *first = result->growing->pdata[0];
    add_up(run, result);
    result->verdict = VERDICT_CONFIRMED;
    result->grows = true;
    result->fails_the_run = result->finding.level != LEVEL_NOTE;
    result->reason = arena_printf(run->arena, "%s (%s) piled up over %" PRIu64 " steps or more",
                                  buffers_text(result->count, first->kind).text,
                                  bytes_text(result->bytes).text, first->trend.steps);
    if (first->trend.falls_back)
        result->caveat =
            "they are released from time to time, so the memory needed depends on the steps in between";
    else if (!first->trend.is_marked)
        result->caveat =
            "the program marks no steps, so a step is each time that the line adds buffers after other work";
}
