// Tells a leak that grows from buffers that were made once, and works out how long the device will last.
// A loop that builds twelve layers and one that leaks twelve times look alike, so the evidence is graded.
#include "confirm/judge/growth.h"

enum { FEWEST_TO_GROW = 3 };

static bool spans_steps(const Origin *origin) { return origin->last_lost_step > origin->first_lost_step; }

Repetition origin_repetition(const Origin *origin) {
    const Process *process = origin->process;
    if (origin->lost_count < 2) return REPEATS_NOT;
    if (process->steps > 0) {
        uint64_t steps = origin->last_lost_step - origin->first_lost_step + 1;
        if (!spans_steps(origin)) return REPEATS_BRIEFLY;
        return steps >= FEWEST_TO_GROW && steps >= process->steps / 2 ? REPEATS_WITH_THE_WORK
                                                                      : REPEATS_BRIEFLY;
    }
    // Each buffer stands for one period, and n of them enclose only n - 1.
    uint64_t span = origin->last_lost_tick - origin->first_lost_tick;
    span += span / (origin->lost_count - 1);
    if (origin->lost_count < FEWEST_TO_GROW || span < process->ticks / 2) return REPEATS_BRIEFLY;
    // Set-up code rarely releases anything, or works between its acquisitions.
    return origin->rounds > 1 || origin->trend.bytes_per_step ? REPEATS_WITH_THE_WORK : REPEATS_THROUGHOUT;
}

uint64_t origin_iterations(const Origin *origin) {
    return spans_steps(origin) ? origin->last_lost_step - origin->first_lost_step + 1 : origin->lost_count;
}

bool result_grows(const Result *result, const Origin *origin) {
    const char *rule = result->finding.rule->id;
    bool is_claimed = result->finding.growth == GROWTH_PER_ITERATION || g_str_equal(rule, "leak-in-loop") ||
                      g_str_equal(rule, "escape-accumulates");
    return origin_repetition(origin) >= (is_claimed ? REPEATS_BRIEFLY : REPEATS_THROUGHOUT);
}

static uint64_t last_free_bytes(const Origin *origin) {
    const Series *series = process_series(origin->process, SOURCE_CUDA, origin->device);
    if (!series) series = process_series(origin->process, SOURCE_NVML_PROCESS, 0);
    if (!series) series = process_series(origin->process, SOURCE_NVML_DEVICES, 0);
    if (!series) return TRACE_UNKNOWN;
    // Not after a reset, which gives the lost memory back.
    const GArray *readings = series->readings;
    size_t last = readings->len - 1;
    while (origin->reclaimed_count && last > 0 &&
           g_array_index(readings, Reading, last - 1).tick > origin->last_lost_tick)
        last--;
    return g_array_index(readings, Reading, last).free;
}

// What one iteration takes from the device, which rounds each buffer up.
static uint64_t device_bytes_per_iteration(const Origin *origin, uint64_t iterations) {
    if (!kind_is_on_device(origin->kind) || origin->kind == KIND_MANAGED) return 0;
    uint64_t each = origin->lost_bytes / origin->lost_count;
    return buffer_footprint(origin->kind, each) * origin->lost_count / iterations;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

// How often the finding's line ran. The origins' counts are multiples of that, but they may share a divisor
// by chance, so one below the least count is believed only if other work came between that many rounds.
static uint64_t count_passes(const Result *result, Origin *const *origins, size_t count) {
    uint64_t least = UINT64_MAX, divisor = 0, rounds = 0;
    for (size_t i = 0; i < count; i++) {
        if (!result_grows(result, origins[i])) continue;
        least = MIN(least, origins[i]->acquired);
        divisor = common_divisor(divisor, origins[i]->acquired);
        rounds = MAX(rounds, origins[i]->rounds);
    }
    return divisor > 1 && divisor == rounds ? divisor : least;
}

// A constructor's own loop, over its layers for one, makes several buffers from one stack in each pass.
static uint64_t iterations_of(const Origin *origin, uint64_t passes) {
    if (spans_steps(origin) || passes < 2 || origin->acquired % passes != 0) return origin_iterations(origin);
    return MAX(origin->lost_count / (origin->acquired / passes), 1);
}

static void measure_process(Result *result, Origin *const *origins, size_t count) {
    uint64_t bytes = 0, on_device[UINT8_MAX + 1] = {0}, passes = count_passes(result, origins, count);
    for (size_t i = 0; i < count; i++) {
        const Origin *origin = origins[i];
        if (!result_grows(result, origin)) continue;
        result->grows = true;
        uint64_t iterations = iterations_of(origin, passes);
        bytes += origin->lost_bytes / iterations;
        on_device[origin->device] += device_bytes_per_iteration(origin, iterations);
        uint64_t free_bytes = last_free_bytes(origin);
        if (on_device[origin->device] && free_bytes != TRACE_UNKNOWN)
            result->iterations_left = MIN(result->iterations_left, free_bytes / on_device[origin->device]);
    }
    result->bytes_per_iteration = MAX(result->bytes_per_iteration, bytes);
}

// The origins of one process are next to each other.
void result_measure_growth(Result *result) {
    Origin *const *origins = (Origin *const *)result->origins->pdata;
    for (size_t first = 0, end = 0; first < result->origins->len; first = end) {
        while (end < result->origins->len && origins[end]->process == origins[first]->process) end++;
        measure_process(result, origins + first, end - first);
    }
}
