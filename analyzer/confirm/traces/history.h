// The memory of one process through time.
#ifndef GPULINT_CONFIRM_TRACES_HISTORY_H
#define GPULINT_CONFIRM_TRACES_HISTORY_H

#include "confirm/traces/replay_state.h"

void history_begin(Replay *replay);
void history_advance(Replay *replay, uint64_t time);
// `sign` is 1 for a buffer that comes to life, and -1 for one that ends.
void history_count(Replay *replay, Origin *origin, uint64_t bytes, int sign);
// `tick` is that of the acquisition. A pool's slab is cached rather than lost, unless a finding says
// otherwise.
void history_count_loss(Replay *replay, Origin *origin, uint64_t bytes, uint32_t tick, bool is_slab);
void history_add_reading(Replay *replay, const TraceRecord *record);
void history_add_step(Replay *replay);
void history_enter_phase(Replay *replay, const char *name);
void history_add_dump(Replay *replay, const char *label);
void history_end(Replay *replay);

#endif
