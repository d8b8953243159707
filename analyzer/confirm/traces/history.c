// Follows a process's memory through time: the ledger's totals beside each reading, the phases and steps that
// the program marked, its dumps, and the timeline for the chart.
#include "confirm/traces/history.h"

#include "confirm/traces/holdings.h"
#include "confirm/traces/trends.h"

enum { READINGS_KEPT_IN_FULL = 4096, MOST_DUMPS = 64, MOST_DUMP_ROWS = 20 };

// A damaged trace may hold any number, and none may overflow a sum.
static uint64_t plausible(uint64_t bytes) { return MIN(bytes, (uint64_t)1 << 46); }

// ---- Phases and steps

static Phase *phase_named(Execution *run, const char *name) {
    g_autofree char *key = g_strconcat(name ? "+" : "", name, NULL);
    Phase *phase = g_hash_table_lookup(run->phases_by_name, key);
    if (phase) return phase;
    phase = ARENA_NEW(run->arena, Phase);
    phase->name = arena_strdup(run->arena, name);
    g_hash_table_insert(run->phases_by_name, (void *)arena_strdup(run->arena, key), phase);
    g_ptr_array_add(run->phases, phase);
    return phase;
}

static void leave_phase(Replay *replay) {
    Phase *phase = replay->phase;
    int64_t cached = replay->total.cached, added = MAX(cached - replay->cached_before_phase, 0);
    replay->cached_before_phase = cached;
    if (!phase) return;
    phase->cached_bytes = MAX(phase->cached_bytes, (uint64_t)cached);
    phase->most_added_to_cache = MAX(phase->most_added_to_cache, (uint64_t)added);
}

void history_enter_phase(Replay *replay, const char *name) {
    leave_phase(replay);
    Phase *phase = replay->phase = phase_named(replay->run, name);
    phase->entered++;
    phase->peak_bytes = MAX(phase->peak_bytes, replay->live_bytes);
    g_array_append_vals(replay->phase_starts, &(PhaseStart){replay->tick, phase}, 1);
    Timeline *timeline = &replay->run->timeline;
    if (name && !timeline->phases_of) timeline->phases_of = replay->process;
    if (timeline->phases_of == replay->process) timeline->phases[replay->slot] = phase;
}

void history_add_step(Replay *replay) {
    replay->process->steps++;
    replay->phase->steps++;
    replay->phase->steps_in_process++;
    g_array_append_val(replay->step_ticks, replay->tick);
    trends_note_step(replay);
}

void history_begin(Replay *replay) {
    replay->step_ticks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    replay->phase_starts = g_array_new(FALSE, FALSE, sizeof(PhaseStart));
    for (size_t i = 0; i < replay->run->phases->len; i++)
        ((Phase *)replay->run->phases->pdata[i])->steps_in_process = 0;
    history_enter_phase(replay, NULL);
}

void history_end(Replay *replay) {
    leave_phase(replay);
    holdings_close(replay);
    trends_close(replay);
    replay->process->cached_bytes = (uint64_t)replay->total.cached;
    g_array_unref(replay->step_ticks);
    g_array_unref(replay->phase_starts);
}

void history_advance(Replay *replay, uint64_t time) {
    const Timeline *timeline = &replay->run->timeline;
    replay->time = CLAMP(time, timeline->start_time, timeline->end_time);
    size_t slot = timeline_slot(timeline, replay->time);
    if (slot <= replay->slot) return;
    holdings_leave_slot(replay);
    replay->slot = slot;
}

// ---- Buffers

static void add_to_ledger(Ledger *ledger, TraceKind kind, uint64_t bytes, int sign) {
    int64_t paged = sign * (int64_t)buffer_footprint(kind, bytes);
    ledger->bytes += sign * (int64_t)bytes;
    ledger->paged += paged;
    if (kind == KIND_MANAGED) ledger->managed += paged;
}

void history_count(Replay *replay, Origin *origin, uint64_t bytes, int sign) {
    int64_t change = sign * (int64_t)bytes;
    origin->live_count += sign;
    origin->live_bytes += change;
    if (!bytes || origin->kind == KIND_GRAPH) return;
    trends_note_change(replay, origin, sign);
    if (origin->kind == KIND_BLOCK) return; // its slab is counted
    if (kind_is_on_device(origin->kind)) {
        Ledger *own = origin->kind == KIND_OPENCL ? &replay->opencl : &replay->devices[origin->device];
        add_to_ledger(own, origin->kind, bytes, sign);
        add_to_ledger(&replay->total, origin->kind, bytes, sign);
    }
    replay->live_bytes += change;
    Phase *phase = replay->phase;
    phase->growth += change;
    phase->acquired_bytes += sign > 0 ? bytes : 0;
    phase->peak_bytes = MAX(phase->peak_bytes, replay->live_bytes);
    holdings_change(replay, origin, change, sign);
    holdings_settle(replay, origin->peak);
}

// How many of an array's elements, which begin with a tick and are in order, are not after `tick`.
static size_t count_up_to(GArray *array, uint32_t tick) {
    size_t low = 0, high = array->len, size = g_array_get_element_size(array);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (*(const uint32_t *)(const void *)(array->data + middle * size) <= tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void history_count_loss(Replay *replay, Origin *origin, uint64_t bytes, uint32_t tick, bool is_slab) {
    if (origin->lost_count == 0 || tick < origin->first_lost_tick) {
        origin->first_lost_tick = tick;
        origin->first_lost_step = count_up_to(replay->step_ticks, tick);
    }
    if (tick >= origin->last_lost_tick) {
        origin->last_lost_tick = tick;
        origin->last_lost_step = count_up_to(replay->step_ticks, tick);
    }
    origin->lost_count++;
    origin->lost_bytes += bytes;
    origin->slab_count += is_slab;
    if (is_slab) return;
    const Shortage *shortage = &replay->process->shortage;
    if (shortage->stack && tick < shortage->moment.tick) origin->lost_before_shortage += bytes;
    size_t start = count_up_to(replay->phase_starts, tick) - 1;
    g_array_index(replay->phase_starts, PhaseStart, start).phase->lost_bytes += bytes;
}

// ---- Readings

static GArray *readings_of(Process *process, TraceSource source, int device) {
    const Series *known = process_series(process, source, device);
    if (known) return known->readings;
    Series series = {source, device, g_array_new(FALSE, FALSE, sizeof(Reading))};
    g_array_append_val(process->series, series);
    return series.readings;
}

static void count_change(Replay *replay, TraceSource source, int64_t change) {
    Timeline *timeline = &replay->run->timeline;
    timeline->measured[source][replay->slot] += change;
    timeline->is_measured[source] = true;
    replay->phase->measured[source] += change;
    replay->phase->is_measured[source] = true;
}

// Past the first few thousand, the last reading is replaced until enough time has gone by.
static bool is_crowded(const Replay *replay, const GArray *readings) {
    if (readings->len <= READINGS_KEPT_IN_FULL) return false;
    const Reading *last = &g_array_index(readings, Reading, readings->len - 1);
    const Timeline *timeline = &replay->run->timeline;
    return last->time - last[-1].time <= (timeline->end_time - timeline->start_time) / READINGS_KEPT_IN_FULL;
}

void history_add_reading(Replay *replay, const TraceRecord *record) {
    Ledger *device = &replay->devices[record->device];
    if (record->kind == SOURCE_POOLS) {
        replay->total.cached += (int64_t)plausible(record->bytes) - device->cached;
        device->cached = (int64_t)plausible(record->bytes);
        return;
    }
    const Ledger *ledger = record->kind == SOURCE_CUDA   ? device
                           : record->kind == SOURCE_HOST ? &replay->opencl
                                                         : &replay->total;
    Reading reading = {replay->tick, replay->time, plausible(record->address), record->bytes, *ledger};
    GArray *readings = readings_of(replay->process, record->kind, record->device);
    // The first reading is taken to agree with the ledger, which leaves out the context and other processes.
    int64_t before = readings->len ? (int64_t)g_array_index(readings, Reading, readings->len - 1).used
                                   : (int64_t)reading.used - ledger->bytes;
    count_change(replay, record->kind, (int64_t)reading.used - before);
    if (is_crowded(replay, readings)) g_array_set_size(readings, readings->len - 1);
    g_array_append_val(readings, reading);
}

// ---- Dumps

static int compare_rows(const void *left, const void *right) {
    const DumpRow *a = left, *b = right;
    return a->bytes != b->bytes ? (a->bytes < b->bytes) - (a->bytes > b->bytes)
                                : (a->count < b->count) - (a->count > b->count);
}

// Of a program that dumps at every step, the first dumps are kept, and the latest.
void history_add_dump(Replay *replay, const char *label) {
    Execution *run = replay->run;
    Dump dump = {.process = replay->process};
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(DumpRow));
    for (size_t i = replay->first_origin; i < run->origins->len; i++) {
        const Origin *origin = run->origins->pdata[i];
        if (!origin->live_count) continue;
        DumpRow row = {origin->stack, origin->kind, origin->live_count,
                       origin->backs_pool ? origin->held.bytes : origin->live_bytes, origin->backs_pool};
        if (row.is_cache && !row.bytes) continue;
        g_array_append_val(rows, row);
        dump.count += row.count;
        dump.bytes += row.bytes;
    }
    g_array_sort(rows, compare_rows);
    dump.row_count = MIN(rows->len, MOST_DUMP_ROWS);
    dump.rows = g_memdup2(rows->data, dump.row_count * sizeof(DumpRow));
    dump.label = g_strdup(label);
    if (run->dumps->len == MOST_DUMPS) {
        g_array_remove_index(run->dumps, MOST_DUMPS / 2);
        run->dumps_left_out++;
    }
    g_array_append_val(run->dumps, dump);
}
