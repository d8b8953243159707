// Finds the origins whose live bytes climb steadily with the program's work, even if all is released in the
// end.
#ifndef GPULINT_CONFIRM_TRACES_TRENDS_H
#define GPULINT_CONFIRM_TRACES_TRENDS_H

#include "confirm/traces/replay_state.h"

// Call after an origin's live buffers changed by one. `sign` is 1 for an acquisition.
void trends_note_change(Replay *replay, Origin *origin, int sign);
// Call after a step's mark was counted.
void trends_note_step(Replay *replay);
// Sets each origin's `trend`.
void trends_close(Replay *replay);

#endif
