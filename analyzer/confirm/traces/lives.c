// A life is kept if any of it lies within the wanted steps, and is cut off after the last of them.
#include "confirm/traces/lives.h"

#include "confirm/traces/pools.h"

// A viewer cannot open more.
enum { MOST_LIVES = 100000 };

void lives_begin(Replay *replay, uint64_t key, const Origin *origin, uint64_t address, uint64_t bytes) {
    Execution *run = replay->run;
    if (!run->lives || !bytes || !origin->peak || origin->peak->device == PINNED_MEMORY ||
        replay->process->steps > run->wanted_steps.last)
        return;
    if (origin->kind == KIND_BLOCK && !pools_is_lent(replay, key)) return;
    if (run->lives->len + g_hash_table_size(replay->open_lives) >= MOST_LIVES) {
        run->lives_left_out++;
        return;
    }
    Life life = {origin, address, bytes, .start_tick = replay->tick, .start_time = replay->time};
    g_hash_table_insert(replay->open_lives, GSIZE_TO_POINTER(key), g_memdup2(&life, sizeof life));
}

static void keep(void *key, void *value, void *context) {
    const Replay *replay = context;
    Life *life = value;
    life->is_slab = pools_is_slab(replay, GPOINTER_TO_SIZE(key));
    if (replay->process->steps >= replay->run->wanted_steps.first)
        g_array_append_val(replay->run->lives, *life);
}

void lives_end(Replay *replay, uint64_t key) {
    Life *life = replay->run->lives ? g_hash_table_lookup(replay->open_lives, GSIZE_TO_POINTER(key)) : NULL;
    if (!life) return;
    if (replay->process->steps <= replay->run->wanted_steps.last) {
        life->end_tick = replay->tick;
        life->end_time = replay->time;
    }
    keep(GSIZE_TO_POINTER(key), life, replay);
    g_hash_table_remove(replay->open_lives, GSIZE_TO_POINTER(key));
}

void lives_close(Replay *replay) { g_hash_table_foreach(replay->open_lives, keep, replay); }
