// The blocks that a program's own pool hands out. A slab is a buffer that blocks lie in. A block's bytes move
// from its slab's share of the device to its own, so what is left to the slab is what the pool has cached.
#ifndef GPULINT_CONFIRM_TRACES_POOLS_H
#define GPULINT_CONFIRM_TRACES_POOLS_H

#include "confirm/traces/replay_state.h"

// Nothing is kept until the first call of this, which returns the origin of the buffer around a block, or
// NULL.
const Origin *pools_find_slab(Replay *replay, uint64_t address);

// Call these for every buffer, blocks included, once `replay->pools` is set.
void pools_add(Replay *replay, uint64_t key, Origin *origin, uint64_t address, uint64_t bytes);
void pools_remove(Replay *replay, uint64_t key, Origin *origin);

// Whether a buffer has ever had a block in it.
bool pools_is_slab(const Replay *replay, uint64_t key);
// Whether a block lies in a slab, and whether its slab was released under it.
bool pools_is_lent(const Replay *replay, uint64_t key);
bool pools_is_orphan(const Replay *replay, uint64_t key);
// Notes what is still cached.
void pools_close(Replay *replay);

#endif
