// The buffers of one process, from their acquisition to their end.
#ifndef GPULINT_CONFIRM_TRACES_LEDGER_H
#define GPULINT_CONFIRM_TRACES_LEDGER_H

#include "confirm/traces/replay_state.h"

// Takes any record with a site and no payload. `site` is NULL only for a nested release.
void ledger_apply(Replay *replay, const TraceRecord *record, Site *site);
// Counts what is still live as lost.
void ledger_close(Replay *replay);

#endif
