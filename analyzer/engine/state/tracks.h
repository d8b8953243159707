// The two ends of a track's life, put on record and nothing more.
#ifndef GPULINT_ENGINE_STATE_TRACKS_H
#define GPULINT_ENGINE_STATE_TRACKS_H

#include "engine/state/events.h"

// The guard is within the current path, and `inner` is where in a callee it happens.
Track *lifetime_acquire(Frame *frame, Lineage lineage, Guard guard, const Step *inner);
// The guard is absolute.
void lifetime_log_release(Frame *frame, Track *track, Guard here, const Release *release);

static inline bool effect_is_quiet(const Effect *release) { return release->families[0]->is_quiet; }
static inline bool effect_is_counted(const Effect *release) { return release->families[0]->is_counted; }

#endif
