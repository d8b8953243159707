// Keeps each buffer's life, for a viewer that draws them one by one. It does nothing unless the run has
// `lives`.
#ifndef GPULINT_CONFIRM_TRACES_LIVES_H
#define GPULINT_CONFIRM_TRACES_LIVES_H

#include "confirm/traces/replay_state.h"

void lives_begin(Replay *replay, uint64_t key, const Origin *origin, uint64_t address, uint64_t bytes);
// Call these while the pools still know the buffer.
void lives_end(Replay *replay, uint64_t key);
void lives_close(Replay *replay);

#endif
