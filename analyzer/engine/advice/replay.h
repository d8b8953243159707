// Runs a function again, with the whole program's results at hand, for one subscriber to watch. Only the
// functions that advice depends on are replayed, so the first run pays nothing for it.
#ifndef GPULINT_ENGINE_ADVICE_REPLAY_H
#define GPULINT_ENGINE_ADVICE_REPLAY_H

#include "engine/state/events.h"

// `watcher` is the first member of the state that its callbacks need. Returns false if the function is too
// large to follow to its end.
bool replay(const Program *program, const Function *function, const Subscriber *watcher);

static inline void *replay_state(const Frame *frame) { return (void *)frame->subscribers[0]; }

// Gives summaries to what the function calls, where the analysis had no need of them.
void replay_summarise_callees(const Program *program, const Function *function, GHashTable *seen);

// An obstacle at the instruction being run, or at the function's name when none is.
Obstacle obstacle_here(const Frame *frame, ObstacleKind kind);

// The first obstacle that is found stands.
static inline void obstacle_note(Obstacle *known, Obstacle found) {
    if (!known->kind) *known = found;
}

#endif
