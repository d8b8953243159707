// Vector clocks over the streams. Where the simulator cannot tell, it assumes more order, and so only misses
// races: all threads are one host, stream 0 is the legacy one, and streams whose handles collide are one
// stream.
#include "simulator/ordering.h"

#include "include/gpulint_marks.h"
#include "simulator/memory.h"
#include "simulator/simulator.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

enum { LANES = 32, LEGACY_LANE = 0, PER_THREAD_LANE = 1, FIRST_CREATED_LANE = 2 };

// For each lane, how many of its operations come before.
typedef struct {
    uint64_t counts[LANES];
} Clock;

// An event with what it holds, or a buffer with its latest use on each lane.
typedef struct {
    const void *key;
    Clock clock;
    unsigned allocated_on; // of stream-ordered memory: the lane
    uint64_t allocated_at; // and its count, or 0
} Entry;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
    Clock host, left_behind, lanes[LANES];
    uint32_t blocking;             // a bit for each created lane
    unsigned stream_counts[LANES]; // of the live streams that share it
    void *events, *buffers;        // tsearch trees of Entry
} order;
static _Thread_local unsigned callback_depth;

static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }

__attribute__((constructor)) static void survive_forks(void) { pthread_atfork(lock, unlock, unlock); }

static int compare_keys(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const Entry *)left)->key, b = (uintptr_t)((const Entry *)right)->key;
    return (a > b) - (a < b);
}

static Entry *find(void **tree, const void *key) {
    Entry probe;
    probe.key = key;
    Entry **node = (Entry **)tfind(&probe, tree, compare_keys);
    return node ? *node : NULL;
}

// NULL where there is no memory for it.
static Entry *find_or_add(void **tree, const void *key) {
    Entry *entry = find(tree, key);
    if (entry) return entry;
    entry = calloc(1, sizeof *entry);
    if (!entry) return NULL;
    entry->key = key;
    if (tsearch(entry, tree, compare_keys)) return entry;
    free(entry);
    return NULL;
}

static void forget(void **tree, const void *key) {
    Entry *entry = find(tree, key);
    if (!entry) return;
    tdelete(entry, tree, compare_keys);
    free(entry);
}

static void follow(Clock *clock, const Clock *earlier) {
    for (unsigned i = 0; i < LANES; i++)
        if (clock->counts[i] < earlier->counts[i]) clock->counts[i] = earlier->counts[i];
}

static bool is_after(const Clock *clock, const Clock *uses) {
    for (unsigned i = 0; i < LANES; i++)
        if (clock->counts[i] < uses->counts[i]) return false;
    return true;
}

static unsigned lane_of(const void *stream) {
    if (!stream || stream == cudaStreamLegacy) return LEGACY_LANE;
    if (stream == cudaStreamPerThread) return PER_THREAD_LANE;
    return FIRST_CREATED_LANE + (unsigned)((uintptr_t)stream % (LANES - FIRST_CREATED_LANE));
}

static bool is_blocking(unsigned lane) { return lane == PER_THREAD_LANE || (order.blocking >> lane & 1U); }

// Adds an operation to the lane, and returns the clock that it runs at.
static Clock *advance(unsigned lane) {
    Clock *clock = &order.lanes[lane];
    follow(clock, &order.host);
    if (is_blocking(lane)) follow(clock, &order.lanes[LEGACY_LANE]);
    if (lane == LEGACY_LANE) follow(clock, &order.left_behind);
    for (unsigned other = 0; lane == LEGACY_LANE && other < LANES; other++)
        if (is_blocking(other)) follow(clock, &order.lanes[other]);
    clock->counts[lane]++;
    return clock;
}

// Call without the lock, since the tracker takes its own.
static void report(TraceRace race, const void *buffer, TraceKind kind) {
    gpulint_mark(MARK_RACE, &(TraceRecord){RECORD_RACE, kind, .address = (uintptr_t)buffer, .bytes = race});
}

void ordering_create_stream(const void *stream, unsigned flags) {
    lock();
    unsigned lane = lane_of(stream);
    // The legacy stream still waits for what a destroyed blocking stream left behind.
    if (order.stream_counts[lane]++ == 0 && is_blocking(lane)) {
        follow(&order.left_behind, &order.lanes[lane]);
        order.blocking &= ~(1U << lane);
    }
    if (!(flags & cudaStreamNonBlocking)) order.blocking |= 1U << lane;
    unlock();
}

void ordering_destroy_stream(const void *stream) {
    lock();
    unsigned *count = &order.stream_counts[lane_of(stream)];
    if (*count) --*count;
    unlock();
}

static void finish_all(void) {
    for (unsigned lane = 0; lane < LANES; lane++) order.host.counts[lane] = order.lanes[lane].counts[lane];
}

void ordering_record(const void *event, const void *stream) {
    lock();
    Entry *entry = find_or_add(&order.events, event);
    if (entry)
        entry->clock = *advance(lane_of(stream));
    else
        finish_all();
    unlock();
}

void ordering_await(const void *stream, const void *event) {
    lock();
    const Entry *entry = find(&order.events, event);
    if (entry) follow(advance(lane_of(stream)), &entry->clock);
    unlock();
}

void ordering_destroy_event(const void *event) {
    lock();
    forget(&order.events, event);
    unlock();
}

void ordering_finish(const void *stream) {
    lock();
    follow(&order.host, advance(lane_of(stream)));
    unlock();
}

void ordering_finish_event(const void *event) {
    lock();
    const Entry *entry = find(&order.events, event);
    if (entry) follow(&order.host, &entry->clock);
    unlock();
}

void ordering_finish_all(void) {
    lock();
    finish_all();
    unlock();
}

static bool is_pinned(TraceKind kind) { return kind == KIND_PINNED || kind == KIND_REGISTERED; }

// Returns whether the use may come before the allocation.
static bool note_use(unsigned lane, const void *buffer) {
    Entry *entry = buffer ? find_or_add(&order.buffers, buffer) : NULL;
    if (!entry) return false;
    entry->clock.counts[lane] = order.lanes[lane].counts[lane];
    return order.lanes[lane].counts[entry->allocated_on] < entry->allocated_at;
}

void ordering_queue(const void *stream, const void *to, const void *from) {
    TraceKind to_kind = KIND_DEVICE, from_kind = KIND_DEVICE;
    const void *target = to ? memory_start(to, &to_kind) : NULL,
               *source = from ? memory_start(from, &from_kind) : NULL;
    // A copy with pageable memory is no race. One into it may wait, and so may one within the host.
    if ((to && !target) || (is_pinned(to_kind) && is_pinned(from_kind))) {
        ordering_finish(stream);
        return;
    }
    if (from && !source) target = NULL;
    unsigned lane = lane_of(stream);
    lock();
    advance(lane);
    bool target_is_early = note_use(lane, target), source_is_early = note_use(lane, source);
    unlock();
    if (target_is_early || source_is_early)
        report(RACE_ALLOCATION, target_is_early ? target : source, KIND_POOL);
}

void ordering_allocate(const void *stream, const void *buffer) {
    unsigned lane = lane_of(stream);
    lock();
    uint64_t count = advance(lane)->counts[lane];
    Entry *entry = buffer ? find_or_add(&order.buffers, buffer) : NULL;
    if (entry) *entry = (Entry){.key = buffer, .allocated_on = lane, .allocated_at = count};
    unlock();
}

static void conclude_release(const void *buffer, TraceKind kind, bool races) {
    if (races || callback_depth) report(callback_depth ? RACE_CALLBACK : RACE_RELEASE, buffer, kind);
}

void ordering_free(const void *stream, const void *buffer) {
    TraceKind kind = KIND_DEVICE;
    if (!buffer || memory_start(buffer, &kind) != buffer) return;
    lock();
    const Clock *clock = advance(lane_of(stream));
    const Entry *entry = find(&order.buffers, buffer);
    bool races = entry && (!is_after(clock, &entry->clock) ||
                           clock->counts[entry->allocated_on] < entry->allocated_at);
    forget(&order.buffers, buffer);
    unlock();
    conclude_release(buffer, kind, races);
}

void ordering_free_now(const void *buffer) {
    TraceKind kind = KIND_DEVICE;
    bool is_live = buffer && memory_start(buffer, &kind) == buffer;
    lock();
    const Entry *entry =
        is_live && (kind == KIND_POOL || is_pinned(kind)) ? find(&order.buffers, buffer) : NULL;
    bool races = entry && !is_after(&order.host, &entry->clock);
    if (is_live) forget(&order.buffers, buffer);
    if (kind != KIND_POOL) finish_all();
    unlock();
    if (is_live) conclude_release(buffer, kind, races);
}

// A host function may tell another thread that its stream has come this far.
void ordering_enter_callback(const void *stream) {
    ordering_finish(stream);
    callback_depth++;
}

void ordering_leave_callback(void) { callback_depth--; }
