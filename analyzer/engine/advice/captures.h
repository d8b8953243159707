// The functions that may run while a stream is being captured. Their work is then recorded in a graph, which
// goes on using their buffers after they return.
#ifndef GPULINT_ENGINE_ADVICE_CAPTURES_H
#define GPULINT_ENGINE_ADVICE_CAPTURES_H

#include "engine/link/program.h"

// Returns an array with a location for each function: a call during a capture that leads to it, or line 0.
// Free it with g_free.
Location *captures_find(const Program *program);

#endif
