// Looks for numbers that really take a path. A guard treats `n`, `n / 2` and `n - m` as unrelated symbols, so
// some of its paths cannot happen.
#ifndef GPULINT_ENGINE_LOGIC_WITNESS_H
#define GPULINT_ENGINE_LOGIC_WITNESS_H

#include "engine/logic/term.h"

// The guard without the paths that were tried and for which no numbers were found. The search stops at the
// first path that has some, or that is too large to search.
Guard witness_prune(const Terms *terms, Guard guard);

#endif
