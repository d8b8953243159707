// Gives every function its summary and outcome.
#ifndef GPULINT_ENGINE_ROUNDS_H
#define GPULINT_ENGINE_ROUNDS_H

#include "base/progress.h"
#include "engine/link/call_graph.h"

// Returns false on learning of a counted type, which changes the groups that need analysing.
bool rounds_run(Program *program, const GArray *groups, ProgressListener progress);

#endif
