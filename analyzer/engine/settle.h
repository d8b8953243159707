// Decides the incidents that had to wait for the whole program.
#ifndef GPULINT_ENGINE_SETTLE_H
#define GPULINT_ENGINE_SETTLE_H

#include "engine/link/call_graph.h"

// Adds the incidents that stand to an array of `const Incident *`. Needs the owner table and its checks.
void settle_incidents(Program *program, const GArray *groups, GPtrArray *incidents);

#endif
