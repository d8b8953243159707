// A climb is a series of new highs. It is growth if it goes on to its end at an undiminished rate, which
// neither a warm-up nor a cache that fills up does.
//
// With marks, an origin's level is read at each step, so it may fall and climb again in each epoch. Without
// them the clock is the program's work, and only an origin that never falls is judged: any other may just be
// a forward and a backward pass.
#include "confirm/traces/trends.h"

enum {
    MOST_POINTS = 16,
    FEWEST_STEPS = 4,         // of rises in a marked climb that lasts to the end
    FEWEST_STEPS_TO_FALL = 6, // in one that ends sooner; a shorter one is a window that is meant to fill
    FEWEST_ROUNDS = 16,       // of rises with work between them, where there are no marks
    FEWEST_IDLE_BUFFERS = 30, // where the program does nothing else at all
    FEWEST_TO_FALL = 4,       // of buffers; below this, a dip is only a step's temporaries
    LONG_RUN_NS = 1000000000,
};

typedef struct {
    uint64_t clock, step, level;
} Point;

struct Climb {
    Point points[MOST_POINTS], last; // every `stride`th high from the first, and the latest
    uint64_t point_count, stride, highs;
    const Phase *phase; // at the first high
    uint32_t last_tick;
    Amount top;
    // Without marks:
    uint64_t first_time, last_time;
    uint64_t end; // the clock when its last buffer went, or UINT64_MAX
    bool has_fallen;
    // With marks:
    uint64_t steps_climbed; // in all of the origin's steady climbs
    const Phase *best_phase;
};

static void add_high(Replay *replay, Climb *climb, Point point) {
    if (!climb->highs) {
        climb->point_count = 0;
        climb->stride = 1;
        climb->phase = replay->phase;
    }
    if (climb->point_count == MOST_POINTS && climb->highs % climb->stride == 0) {
        for (size_t i = 0; i < MOST_POINTS / 2; i++) climb->points[i] = climb->points[2 * i];
        climb->point_count /= 2;
        climb->stride *= 2;
    }
    if (climb->highs++ % climb->stride == 0) climb->points[climb->point_count++] = point;
    climb->last = point;
}

static void note_top(const Replay *replay, Climb *climb, const Origin *origin) {
    climb->top = (Amount){origin->live_count, origin->live_bytes};
    climb->last_tick = replay->tick;
}

// ---- Steadiness

static uint64_t span_of(const Climb *climb) { return climb->last.clock - climb->points[0].clock; }

static const Point *point_from(const Climb *climb, uint64_t clock) {
    for (size_t i = 0; i < climb->point_count; i++)
        if (climb->points[i].clock >= clock) return &climb->points[i];
    return &climb->last;
}

// The first tenth may be a warm-up.
static const Point *warm_point(const Climb *climb) {
    return point_from(climb, climb->points[0].clock + span_of(climb) / 10);
}

static double gain_between(const Point *from, const Point *to) {
    return (double)to->level - (double)from->level;
}

static double rate_between(const Point *from, const Point *to) {
    return gain_between(from, to) / (double)(to->clock - from->clock);
}

// It may be flat for two of its own periods before `end`, or for one part in `slack` of its length.
static bool is_steady(const Climb *climb, uint64_t end, uint64_t slack) {
    uint64_t span = span_of(climb), flat = end - climb->last.clock;
    if (flat > MAX(2 * span / (climb->highs - 1), span / slack)) return false;
    const Point *warm = warm_point(climb), *last = &climb->last;
    const Point *middle = point_from(climb, warm->clock + (last->clock - warm->clock) / 2);
    if (middle->clock == warm->clock || middle->clock == last->clock) return false;
    return rate_between(middle, last) > 0 && rate_between(middle, last) >= 0.7 * rate_between(warm, middle);
}

static Trend trend_of(const Climb *climb) {
    const Point *warm = warm_point(climb), *last = &climb->last;
    double rate = gain_between(warm, last) / (double)MAX(last->step - warm->step, 1);
    return (Trend){(uint64_t)MAX(rate, 1), last->step - climb->points[0].step + 1, climb->top,
                   .last_tick = climb->last_tick};
}

// ---- With marks

static void end_marked_climb(Origin *origin, uint64_t end, bool has_fallen) {
    enum { SLACK = 8 };
    Climb *climb = origin->by_step;
    if (climb->highs > (has_fallen ? FEWEST_STEPS_TO_FALL : FEWEST_STEPS) && is_steady(climb, end, SLACK)) {
        climb->steps_climbed += span_of(climb) + 2;
        if (climb->top.bytes > origin->trend.top.bytes) {
            origin->trend = trend_of(climb);
            climb->best_phase = climb->phase;
        }
        origin->trend.is_marked = true;
        origin->trend.falls_back |= has_fallen;
    }
    climb->highs = 0;
}

static void read_at_step(Replay *replay, Origin *origin) {
    uint64_t step = replay->process->steps, level = origin->live_bytes;
    if (!origin->by_step && !level) return;
    if (!origin->by_step) origin->by_step = ARENA_NEW(replay->run->arena, Climb);
    Climb *climb = origin->by_step;
    if (climb->highs && level < climb->last.level &&
        level <= (climb->points[0].level + climb->last.level) / 2)
        end_marked_climb(origin, step - 1, true);
    if (level <= (climb->highs ? climb->last.level : 0)) return;
    add_high(replay, climb, (Point){step, step, level});
    note_top(replay, climb, origin);
}

void trends_note_step(Replay *replay) {
    for (size_t i = 0; i < replay->changed_origins->len; i++) {
        Origin *origin = replay->changed_origins->pdata[i];
        origin->changed_in_step = false;
        read_at_step(replay, origin);
    }
    g_ptr_array_set_size(replay->changed_origins, 0);
}

// The climbs must take up half of their phase's steps.
static void judge_by_steps(const Replay *replay, Origin *origin) {
    if (!origin->by_step) return;
    end_marked_climb(origin, replay->process->steps, false);
    const Climb *climb = origin->by_step;
    if (climb->best_phase && 2 * climb->steps_climbed < climb->best_phase->steps_in_process)
        origin->trend = (Trend){0};
}

// ---- Without marks. A step is a run of acquisitions with no work between them.

static void note_acquisition(Replay *replay, Origin *origin) {
    if (!origin->by_work && origin->live_count < 2) return;
    if (!origin->by_work) {
        origin->by_work = ARENA_NEW(replay->run->arena, Climb);
        *origin->by_work = (Climb){.first_time = replay->time};
    }
    Climb *climb = origin->by_work;
    climb->end = UINT64_MAX;
    climb->has_fallen |= climb->top.count >= FEWEST_TO_FALL && 2 * origin->live_count <= climb->top.count;
    if (climb->has_fallen || origin->live_count <= climb->top.count) return;
    note_top(replay, climb, origin);
    climb->last_time = replay->time;
    if (!climb->highs || replay->work > climb->last.clock)
        add_high(replay, climb, (Point){replay->work, climb->highs, origin->live_bytes});
}

void trends_note_change(Replay *replay, Origin *origin, int sign) {
    if (!origin->changed_in_step) g_ptr_array_add(replay->changed_origins, origin);
    origin->changed_in_step = true;
    if (sign > 0)
        note_acquisition(replay, origin);
    else if (origin->by_work && !origin->live_count)
        origin->by_work->end = replay->work;
}

// A library's work on a real device is not counted, but it takes time.
static bool stops_early_in_time(const Process *process, const Climb *climb) {
    const TraceHeader *header = &process->header;
    uint64_t rest = header->last_time - MIN(climb->last_time, header->last_time);
    return !(header->flags & TRACE_SIMULATED) && rest > LONG_RUN_NS &&
           rest > climb->last_time - climb->first_time;
}

// With no work to go by, the acquisitions are the whole program. Less than a page in all is harmless, and
// very large buffers fill the device on purpose.
static bool is_whole_program(const Replay *replay, const Climb *climb) {
    enum { CLOSING_WORK = 2, LARGEST_STEP = 256 << 20 };
    return replay->work <= CLOSING_WORK && climb->top.count >= FEWEST_IDLE_BUFFERS &&
           climb->top.bytes >= DEVICE_PAGE_BYTES && climb->top.bytes / climb->top.count < LARGEST_STEP;
}

// Traces before version 3 do not count launches, so there a model's layers could pass for steps.
static void judge_by_work(const Replay *replay, Origin *origin) {
    enum { SLACK = 5 };
    const Climb *climb = origin->by_work;
    if (!climb || replay->process->header.version < 3 || climb->has_fallen ||
        stops_early_in_time(replay->process, climb))
        return;
    if (climb->highs >= FEWEST_ROUNDS && 2 * span_of(climb) >= replay->work &&
        is_steady(climb, MIN(climb->end, replay->work), SLACK))
        origin->trend = trend_of(climb);
    else if (is_whole_program(replay, climb))
        origin->trend = (Trend){climb->top.bytes / climb->top.count, climb->top.count, climb->top,
                                .last_tick = climb->last_tick};
}

void trends_close(Replay *replay) {
    for (size_t i = replay->first_origin; i < replay->run->origins->len; i++) {
        Origin *origin = replay->run->origins->pdata[i];
        if (replay->process->steps)
            judge_by_steps(replay, origin);
        else
            judge_by_work(replay, origin);
    }
}
