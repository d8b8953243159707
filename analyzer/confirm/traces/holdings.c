// A rising program has a new peak at every call, so nothing is copied then. Each peak only gets a serial
// number, and an origin saves its share when it first changes afterwards. The timeline is kept in the same
// way, and so shows each slot at its highest moment, however brief.
#include "confirm/traces/holdings.h"

#include <string.h>

static bool is_pinned(TraceKind kind) { return kind == KIND_PINNED || kind == KIND_REGISTERED; }

Peak *holdings_peak_for(Replay *replay, TraceKind kind, int device) {
    if (!kind_is_on_device(kind) && !is_pinned(kind)) return NULL;
    Peak **peak = is_pinned(kind) ? &replay->pinned_peak : &replay->peaks[device];
    if (*peak) return *peak;
    *peak = ARENA_NEW(replay->run->arena, Peak);
    **peak = (Peak){replay->process, is_pinned(kind) ? PINNED_MEMORY : device,
                    .holdings = g_array_new(FALSE, FALSE, sizeof(Holding))};
    g_ptr_array_add(replay->run->peaks, *peak);
    return *peak;
}

// Of two moments with the same total, the one at which pools have lent more says more.
static bool is_above(Load a, Load b) { return a.bytes != b.bytes ? a.bytes > b.bytes : a.lent > b.lent; }

static void add_load(Load *load, const Origin *origin, int64_t bytes) {
    load->bytes += bytes;
    if (origin->kind == KIND_BLOCK) load->lent += bytes;
}

// ---- The timeline

// What changed after its slot's highest moment belongs to the next slot.
static void commit_to_timeline(Replay *replay, Origin *origin) {
    if (!origin->pending_bytes) return;
    size_t slot =
        origin->pending_slot + (replay->slot_serials[origin->pending_slot] <= origin->pending_serial);
    Stack *stack = origin->stack;
    if (!stack->timeline) stack->timeline = ARENA_ARRAY(replay->run->arena, int64_t, TIMELINE_SLOTS + 1);
    stack->timeline[slot] += origin->pending_bytes;
    origin->pending_bytes = 0;
}

static void add_to_timeline(Replay *replay, Origin *origin, int64_t bytes) {
    if (origin->pending_serial != replay->high_serial) commit_to_timeline(replay, origin);
    origin->pending_serial = replay->high_serial;
    origin->pending_slot = (uint32_t)replay->slot;
    origin->pending_bytes += bytes;
    add_load(&replay->load, origin, bytes);
}

void holdings_leave_slot(Replay *replay) {
    replay->high_serial++;
    replay->slot_high = replay->load;
}

// ---- Peaks

static void save_share(Origin *origin) {
    if (origin->peak_serial == origin->peak->serial) return;
    origin->peak_serial = origin->peak->serial;
    origin->at_peak = origin->held;
}

void holdings_change(Replay *replay, Origin *origin, int64_t bytes, int count) {
    save_share(origin);
    origin->held.bytes += bytes;
    origin->held.count += count;
    add_load(&origin->peak->now, origin, bytes);
    if (origin->peak->device != PINNED_MEMORY) add_to_timeline(replay, origin, bytes);
}

static Moment this_moment(const Replay *replay) {
    return (Moment){replay->tick, replay->time, replay->process->steps, replay->phase};
}

void holdings_settle(Replay *replay, Peak *peak) {
    if (is_above(replay->load, replay->slot_high)) {
        replay->slot_high = replay->load;
        replay->slot_serials[replay->slot] = ++replay->high_serial;
    }
    if (!is_above(peak->now, peak->most)) return;
    peak->most = peak->now;
    peak->moment = this_moment(replay);
    peak->serial++;
    if (peak->device != PINNED_MEMORY) peak->ledger = replay->devices[peak->device];
}

static void add_holding(GArray *holdings, const Origin *origin, Amount amount) {
    if (amount.bytes) g_array_append_vals(holdings, &(Holding){origin, amount}, 1);
}

void holdings_close(Replay *replay) {
    for (size_t i = replay->first_origin; i < replay->run->origins->len; i++) {
        Origin *origin = replay->run->origins->pdata[i];
        if (!origin->peak) continue;
        save_share(origin);
        add_holding(origin->peak->holdings, origin, origin->at_peak);
        commit_to_timeline(replay, origin);
    }
}

// ---- Shortages

// Before version 3 a failure has no kind.
static TraceKind failed_kind(const Replay *replay, const TraceRecord *failure, const Stack *stack) {
    return replay->process->header.version < 3 && strstr(stack->call, "Host") ? KIND_PINNED : failure->kind;
}

void holdings_note_shortage(Replay *replay, const TraceRecord *failure, const Stack *stack) {
    Shortage *shortage = &replay->process->shortage;
    if (shortage->stack) return;
    TraceKind kind = failed_kind(replay, failure, stack);
    const Peak *peak = holdings_peak_for(replay, kind, failure->device);
    if (!peak) return;
    g_array_set_size(shortage->holdings, 0);
    *shortage = (Shortage){stack,
                           peak,
                           failure->bytes,
                           this_moment(replay),
                           peak->now.bytes,
                           replay->devices[failure->device],
                           shortage->holdings,
                           .may_be_retried = true};
    for (size_t i = replay->first_origin; i < replay->run->origins->len; i++) {
        const Origin *origin = replay->run->origins->pdata[i];
        if (origin->peak == peak) add_holding(shortage->holdings, origin, origin->held);
    }
}

// A caching allocator empties its cache and asks again, and then nothing has failed.
void holdings_note_retry(Replay *replay, const Origin *origin, uint64_t bytes) {
    Shortage *shortage = &replay->process->shortage;
    if (!shortage->may_be_retried || origin->peak != shortage->peak) return;
    shortage->may_be_retried = false;
    if (bytes != shortage->asked_bytes) return;
    shortage->went_to_managed = origin->kind == KIND_MANAGED;
    if (shortage->went_to_managed) return;
    replay->process->retried_allocations++;
    shortage->stack = NULL;
}
