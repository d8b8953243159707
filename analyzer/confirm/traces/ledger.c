// Pairs acquisitions with releases, and finds the releases and copies that are wrong.
#include "confirm/traces/ledger.h"

#include "confirm/traces/history.h"
#include "confirm/traces/holdings.h"
#include "confirm/traces/lives.h"
#include "confirm/traces/pools.h"

enum { KEY_SPACE_SHIFT = 57 };

// These kinds are ranges of one address space. The others are handles and blocks, whose values may collide
// with it.
static bool is_address(TraceKind kind) { return kind <= KIND_GRAPH; }

static uint64_t key_of(TraceKind kind, uint64_t address) {
    return is_address(kind) ? address : address ^ (uint64_t)kind << KEY_SPACE_SHIFT;
}

static void *as_pointer(uint64_t key) { return GSIZE_TO_POINTER(key); }
static uint64_t key_length(TraceKind kind, uint64_t bytes) { return is_address(kind) ? MAX(bytes, 1) : 1; }

static Origin *origin_of(const Replay *replay, const LiveBuffer *buffer) {
    return g_array_index(replay->shapes, Shape, buffer->shape).origin;
}

static uint64_t bytes_of(const Replay *replay, const LiveBuffer *buffer) {
    return g_array_index(replay->shapes, Shape, buffer->shape).bytes;
}

static uint32_t shape_number(Replay *replay, Origin *origin, uint64_t bytes) {
    void *key = as_pointer(bytes << ORIGIN_BITS | origin->number);
    uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(replay->shape_numbers, key));
    if (known) return known - 1;
    g_array_append_vals(replay->shapes, &(Shape){origin, bytes}, 1);
    g_hash_table_insert(replay->shape_numbers, key, GUINT_TO_POINTER(replay->shapes->len));
    return replay->shapes->len - 1;
}

// In place of a context's handle: any device's primary context, and one that has been destroyed.
#define PRIMARY_CONTEXT ((uint64_t)0)
#define DESTROYED_CONTEXT UINT64_MAX

static uint64_t context_of(const Replay *replay, const LiveBuffer *buffer) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(replay->owning_contexts, as_pointer(buffer->key)));
}

static void set_context(Replay *replay, uint64_t key, uint64_t context) {
    g_hash_table_insert(replay->owning_contexts, as_pointer(key), as_pointer(context));
}

// ---- Misuse

static Misuse *find_misuse(const Execution *run, MisuseKind kind, const Stack *stack,
                           const Stack *acquired_at) {
    for (size_t i = run->misuses->len; i-- > 0;) {
        Misuse *misuse = run->misuses->pdata[i];
        if (misuse->kind == kind && misuse->stack == stack && misuse->acquired_at == acquired_at)
            return misuse;
    }
    return NULL;
}

static void add_misuse(Replay *replay, MisuseKind kind, const Stack *stack, Released buffer) {
    Execution *run = replay->run;
    const Stack *acquired_at = buffer.origin ? buffer.origin->stack : NULL;
    Misuse *misuse = find_misuse(run, kind, stack, acquired_at);
    if (!misuse) {
        misuse = ARENA_NEW(run->arena, Misuse);
        *misuse = (Misuse){kind,
                           stack,
                           acquired_at,
                           buffer.released_at,
                           .bytes = buffer.bytes,
                           .buffer_kind = buffer.origin ? buffer.origin->kind : KIND_DEVICE};
        g_ptr_array_add(run->misuses, misuse);
    }
    misuse->count++;
}

static void misuse_live_buffer(Replay *replay, MisuseKind kind, const Stack *stack, LiveBuffer *buffer) {
    buffer->was_misused = true;
    add_misuse(replay, kind, stack,
               (Released){.bytes = bytes_of(replay, buffer), .origin = origin_of(replay, buffer)});
}

// ---- Beginnings and ends

static Origin *origin_for(Replay *replay, Site *site, TraceKind kind, int device) {
    Origin *origin = site->origins;
    while (origin && (origin->kind != kind || origin->device != device)) origin = origin->sibling;
    if (origin) return origin;
    origin = ARENA_NEW(replay->run->arena, Origin);
    *origin = (Origin){replay->process,
                       site->stack,
                       kind,
                       device,
                       .next_numbered_call = replay->process->numbered_calls + 1,
                       .sibling = site->origins,
                       .number = replay->run->origins->len,
                       .peak = holdings_peak_for(replay, kind, device)};
    g_ptr_array_add(replay->run->origins, origin);
    return site->origins = origin;
}

// The tables are mostly empty, and this is quicker than hashing.
static void forget(GHashTable *table, uint64_t key) {
    if (g_hash_table_size(table)) g_hash_table_remove(table, as_pointer(key));
}

static void remove_buffer(Replay *replay, LiveBuffer *buffer) {
    lives_end(replay, buffer->key);
    if (replay->pools) pools_remove(replay, buffer->key, origin_of(replay, buffer));
    history_count(replay, origin_of(replay, buffer), bytes_of(replay, buffer), -1);
    forget(replay->extra_references, buffer->key);
    forget(replay->owning_contexts, buffer->key);
    forget(replay->variables, buffer->key);
    live_table_remove(&replay->live, buffer);
}

static void retire(Replay *replay, LiveBuffer *buffer, const Stack *released_at) {
    const Origin *origin = origin_of(replay, buffer);
    // A graph's buffers come back to life at each launch.
    if (origin->kind != KIND_GRAPH)
        released_add(replay->released,
                     (Released){buffer->key, key_length(origin->kind, bytes_of(replay, buffer)),
                                bytes_of(replay, buffer), origin, released_at});
    remove_buffer(replay, buffer);
}

static void note_owners(Replay *replay, const TraceRecord *record, uint64_t key) {
    if (replay->context && g_hash_table_contains(replay->created_contexts, as_pointer(replay->context)))
        set_context(replay, key, replay->context);
    if (!(record->flags & EVENT_INTO_STATIC)) return;
    g_hash_table_insert(replay->variables, as_pointer(key), as_pointer(record->bytes));
    g_hash_table_insert(replay->variable_values, as_pointer(record->bytes), as_pointer(key));
}

static int device_of(Replay *replay, const TraceRecord *record) {
    const Origin *slab = record->kind == KIND_BLOCK ? pools_find_slab(replay, record->address) : NULL;
    return slab ? slab->device : record->device;
}

// Its release went unseen, CUPTI reported one allocation on two levels, or an arena was reset. But a block
// whose slab has gone was never given back.
static void make_way_for(Replay *replay, uint64_t key) {
    LiveBuffer *same = live_table_find(&replay->live, key);
    if (!same) return;
    if (pools_is_orphan(replay, key))
        history_count_loss(replay, origin_of(replay, same), bytes_of(replay, same), same->tick, false);
    remove_buffer(replay, same);
}

static void acquire(Replay *replay, const TraceRecord *record, Site *site) {
    Origin *origin = origin_for(replay, site, record->kind, device_of(replay, record));
    if (!record->address && is_address(record->kind)) return; // a request for no bytes
    uint64_t key = key_of(record->kind, record->address),
             bytes = trace_kind_is_handle(record->kind) ? 0 : MIN(record->bytes, UINT64_MAX >> ORIGIN_BITS);
    make_way_for(replay, key);
    released_reuse(replay->released, key, key_length(record->kind, bytes));
    live_table_add(&replay->live,
                   (LiveBuffer){key, replay->tick, .shape = shape_number(replay, origin, bytes)});
    note_owners(replay, record, key);

    origin->rounds += origin->acquired == 0 || replay->releases > origin->releases_before_last;
    origin->releases_before_last = replay->releases;
    origin->last_acquired_tick = replay->tick;
    origin->acquired++;
    replay->run->acquisitions++;
    replay->run->memory_acquisitions += bytes > 0;
    replay->work += replay->releases > replay->releases_before_work;
    replay->releases_before_work = replay->releases;
    holdings_note_retry(replay, origin, bytes);
    history_count(replay, origin, bytes, 1);
    if (replay->pools) pools_add(replay, key, origin, record->address, bytes);
    lives_begin(replay, key, origin, record->address, bytes);
}

static void change_references(Replay *replay, uint64_t key, int change) {
    size_t extra = GPOINTER_TO_SIZE(g_hash_table_lookup(replay->extra_references, as_pointer(key))) + change;
    if (extra) g_hash_table_insert(replay->extra_references, as_pointer(key), GSIZE_TO_POINTER(extra));
    if (!extra) g_hash_table_remove(replay->extra_references, as_pointer(key));
}

// Returns the buffer that this one kept alive, if it has ended and there is one.
static LiveBuffer *drop_one_reference(Replay *replay, LiveBuffer *buffer, const Stack *stack) {
    uint64_t key = buffer->key;
    if (g_hash_table_size(replay->extra_references) &&
        g_hash_table_contains(replay->extra_references, as_pointer(key))) {
        change_references(replay, key, -1);
        return NULL;
    }
    origin_of(replay, buffer)->released++;
    replay->releases++;
    retire(replay, buffer, stack);
    void *held = NULL;
    if (!g_hash_table_size(replay->holds) ||
        !g_hash_table_steal_extended(replay->holds, as_pointer(key), NULL, &held))
        return NULL;
    return live_table_find(&replay->live, GPOINTER_TO_SIZE(held));
}

static void drop_reference(Replay *replay, LiveBuffer *buffer, const Stack *stack) {
    while (buffer) buffer = drop_one_reference(replay, buffer, stack);
}

static void release_unmatched(Replay *replay, const TraceRecord *record, const Stack *stack) {
    const Released *earlier = released_around(replay->released, key_of(record->kind, record->address));
    if (is_address(record->kind)) {
        replay->doubts[replay->doubt_count++ % DOUBTS] =
            (Doubt){record->address, stack, earlier ? *earlier : (Released){0}};
    } else if (earlier) {
        // No refusal is needed: destroying a handle twice is more likely to crash.
        add_misuse(replay, MISUSE_DOUBLE_RELEASE, stack, *earlier);
    }
}

static void release(Replay *replay, const TraceRecord *record, Stack *stack) {
    if (stack) stack->releases++;
    LiveBuffer *buffer = live_table_find(&replay->live, key_of(record->kind, record->address));
    bool is_right_call =
        buffer && (origin_of(replay, buffer)->kind == KIND_PINNED) == (record->kind == KIND_PINNED);
    if (is_right_call)
        drop_reference(replay, buffer, stack);
    else if (stack && buffer)
        misuse_live_buffer(replay, MISUSE_WRONG_CALL, stack, buffer);
    else if (stack)
        release_unmatched(replay, record, stack);
}

// Looks at the latest buffers only, so that a program which does this in a loop is still judged quickly.
static LiveBuffer *live_buffer_around(const Replay *replay, uint64_t address) {
    enum { MOST_TO_SEARCH = 4096 };
    const LiveTable *live = &replay->live;
    for (size_t i = live->count; i > 0 && live->count - i < MOST_TO_SEARCH; i--) {
        LiveBuffer *buffer = &live->buffers[i - 1];
        if (address - buffer->key < bytes_of(replay, buffer) && is_address(origin_of(replay, buffer)->kind))
            return buffer;
    }
    return NULL;
}

static void refuse(Replay *replay, const TraceRecord *record, const Stack *stack) {
    for (size_t age = 1; age <= MIN(replay->doubt_count, DOUBTS); age++) {
        Doubt *doubt = &replay->doubts[(replay->doubt_count - age) % DOUBTS];
        if (doubt->address != record->address || doubt->stack != stack) continue;
        doubt->stack = NULL;
        LiveBuffer *around = doubt->earlier.origin ? NULL : live_buffer_around(replay, record->address);
        if (around)
            misuse_live_buffer(replay, MISUSE_INTERIOR, stack, around);
        else
            add_misuse(replay, doubt->earlier.origin ? MISUSE_DOUBLE_RELEASE : MISUSE_UNKNOWN, stack,
                       doubt->earlier);
        return;
    }
}

// ---- Uses, references and mappings

// Outside the simulator, malloc may hand out a released buffer's addresses again, so host pointers prove
// nothing.
static bool is_released_for_sure(const Replay *replay, const Released *buffer, bool is_host_side) {
    return (replay->process->header.flags & TRACE_SIMULATED) ||
           (!is_host_side && buffer->origin->kind != KIND_PINNED);
}

static void use(Replay *replay, TraceKind kind, uint64_t address, bool is_host_side, const Stack *stack) {
    const Released *buffer = address ? released_around(replay->released, key_of(kind, address)) : NULL;
    if (buffer && is_released_for_sure(replay, buffer, is_host_side))
        add_misuse(replay, MISUSE_USE_AFTER_RELEASE, stack, *buffer);
}

// A release that races has ended its buffer already.
static void race(Replay *replay, const TraceRecord *record, const Stack *stack) {
    uint64_t key = key_of(record->kind, record->address);
    LiveBuffer *live = live_table_find(&replay->live, key);
    const Released *released = live ? NULL : released_around(replay->released, key);
    Released buffer = {0};
    if (live) buffer = (Released){.bytes = bytes_of(replay, live), .origin = origin_of(replay, live)};
    if (released) buffer = (Released){.bytes = released->bytes, .origin = released->origin};
    if (record->bytes < RACE_COUNT) add_misuse(replay, MISUSE_RELEASE_RACE + record->bytes, stack, buffer);
}

// Giving a buffer its first contents from the host is part of setting it up.
static void count_work(Replay *replay, const TraceRecord *record) {
    LiveBuffer *target = live_table_find(&replay->live, key_of(record->kind, record->address));
    bool is_first = target && !target->was_written;
    const LiveBuffer *source = is_first && record->bytes
                                   ? live_table_find(&replay->live, key_of(record->kind, record->bytes))
                                   : NULL;
    replay->work += !is_first || (source && kind_is_on_device(origin_of(replay, source)->kind));
    if (target) target->was_written = true;
}

static bool retain(Replay *replay, uint64_t key) {
    bool is_live = live_table_find(&replay->live, key) != NULL;
    if (is_live) change_references(replay, key, 1);
    return is_live;
}

// A mapping's key is its plain address, which no handle's key is.
static void hold(Replay *replay, const TraceRecord *record) {
    uint64_t holder = record->kind == KIND_PHYSICAL ? record->address : key_of(record->kind, record->address);
    uint64_t held = key_of(record->kind, record->bytes);
    if (record->kind == KIND_PHYSICAL) released_reuse(replay->released, record->address, DEVICE_PAGE_BYTES);
    if (retain(replay, held)) g_hash_table_insert(replay->holds, as_pointer(holder), as_pointer(held));
}

static void unmap(Replay *replay, const TraceRecord *record, const Stack *stack) {
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    GHashTableIter holds;
    void *holder = NULL, *key = NULL;
    for (g_hash_table_iter_init(&holds, replay->holds); g_hash_table_iter_next(&holds, &holder, &key);) {
        if (GPOINTER_TO_SIZE(holder) - record->address >= record->bytes) continue;
        g_ptr_array_add(held, key);
        g_hash_table_iter_remove(&holds);
    }
    for (size_t i = 0; i < held->len; i++)
        drop_reference(replay, live_table_find(&replay->live, GPOINTER_TO_SIZE(held->pdata[i])), stack);
}

// ---- Losses

static bool is_kept_in_variable(const Replay *replay, const LiveBuffer *buffer) {
    void *variable = g_hash_table_lookup(replay->variables, as_pointer(buffer->key));
    return variable && g_hash_table_lookup(replay->variable_values, variable) == as_pointer(buffer->key);
}

static void count_loss(Replay *replay, const LiveBuffer *buffer, bool was_reclaimed) {
    Origin *origin = origin_of(replay, buffer);
    if (buffer->was_misused || origin->kind == KIND_GRAPH) return;
    origin->reclaimed_count += was_reclaimed;
    origin->kept_count += is_kept_in_variable(replay, buffer);
    history_count_loss(replay, origin, bytes_of(replay, buffer), buffer->tick,
                       pools_is_slab(replay, buffer->key));
}

static bool goes_with_its_context(TraceKind kind) {
    return kind == KIND_DEVICE || kind == KIND_MANAGED || kind == KIND_PINNED || kind == KIND_REGISTERED ||
           kind == KIND_ARRAY || kind == KIND_STREAM || kind == KIND_EVENT;
}

static void reclaim(Replay *replay, LiveBuffer *buffer, const Stack *stack) {
    count_loss(replay, buffer, true);
    retire(replay, buffer, stack);
}

static void reset(Replay *replay, int device, const Stack *stack) {
    replay->last_reset_tick = replay->tick;
    for (size_t i = replay->live.count; i-- > 0;) {
        LiveBuffer *buffer = &replay->live.buffers[i];
        const Origin *origin = origin_of(replay, buffer);
        if (origin->device == device && goes_with_its_context(origin->kind) &&
            context_of(replay, buffer) == PRIMARY_CONTEXT)
            reclaim(replay, buffer, stack);
    }
}

static void destroy_context(Replay *replay, uint64_t context, const Stack *stack) {
    if (!g_hash_table_remove(replay->created_contexts, as_pointer(context))) return;
    for (size_t i = replay->live.count; i-- > 0;) {
        LiveBuffer *buffer = &replay->live.buffers[i];
        if (context_of(replay, buffer) != context) continue;
        if (goes_with_its_context(origin_of(replay, buffer)->kind))
            reclaim(replay, buffer, stack);
        else
            set_context(replay, buffer->key, DESTROYED_CONTEXT);
    }
}

void ledger_apply(Replay *replay, const TraceRecord *record, Site *site) {
    Stack *stack = site ? site->stack : NULL;
    if (record->type == RECORD_RELEASE) release(replay, record, stack);
    if (!site) return;
    switch (record->type) {
    case RECORD_ACQUIRE: acquire(replay, record, site); break;
    case RECORD_RETAIN: retain(replay, key_of(record->kind, record->address)); break;
    case RECORD_REFUSED: refuse(replay, record, stack); break;
    case RECORD_RACE: race(replay, record, stack); break;
    case RECORD_HOLD: hold(replay, record); break;
    case RECORD_UNMAP: unmap(replay, record, stack); break;
    case RECORD_RESET: reset(replay, record->device, stack); break;
    case RECORD_CONTEXT_CREATE:
        g_hash_table_add(replay->created_contexts, as_pointer(record->address));
        break;
    case RECORD_CONTEXT_DESTROY: destroy_context(replay, record->address, stack); break;
    case RECORD_USE:
        stack->uses++;
        count_work(replay, record);
        use(replay, record->kind, record->address, record->flags & EVENT_TO_HOST, stack);
        use(replay, record->kind, record->bytes, record->flags & EVENT_FROM_HOST, stack);
        break;
    default: break;
    }
}

// A library's handle outlives its context, but without the memory that it held.
static bool is_emptied_handle(const Replay *replay, const LiveBuffer *buffer) {
    TraceKind kind = origin_of(replay, buffer)->kind;
    if (kind != KIND_HANDLE && kind != KIND_DESCRIPTOR) return false;
    uint64_t context = context_of(replay, buffer);
    return context == PRIMARY_CONTEXT ? buffer->tick < replay->last_reset_tick : context == DESTROYED_CONTEXT;
}

void ledger_close(Replay *replay) {
    for (size_t i = 0; i < replay->live.count; i++)
        count_loss(replay, &replay->live.buffers[i], is_emptied_handle(replay, &replay->live.buffers[i]));
    lives_close(replay);
    pools_close(replay);
}
