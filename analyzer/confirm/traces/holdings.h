// Who holds each device's memory: at its peak, when it ran out, and in each slot of the timeline.
#ifndef GPULINT_CONFIRM_TRACES_HOLDINGS_H
#define GPULINT_CONFIRM_TRACES_HOLDINGS_H

#include "confirm/traces/replay_state.h"

// The peak that such memory counts towards, or NULL for a kind that takes neither device nor pinned memory.
Peak *holdings_peak_for(Replay *replay, TraceKind kind, int device);

// Changes the share of an origin that has a peak. Call holdings_settle once the shares add up again.
void holdings_change(Replay *replay, Origin *origin, int64_t bytes, int count);
void holdings_settle(Replay *replay, Peak *peak);
// Call before the replay moves to another slot.
void holdings_leave_slot(Replay *replay);

void holdings_note_shortage(Replay *replay, const TraceRecord *failure, const Stack *stack);
// Call for each acquisition: the one after a shortage tells how the program coped.
void holdings_note_retry(Replay *replay, const Origin *origin, uint64_t bytes);
void holdings_close(Replay *replay);

#endif
