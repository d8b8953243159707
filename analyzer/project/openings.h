// A source's opening is the headers that it includes before anything else. They mean the same in every source
// that opens with them, so those can share one parse of them (frontend/preamble.h).
#ifndef GPULINT_PROJECT_OPENINGS_H
#define GPULINT_PROJECT_OPENINGS_H

#include "project/reach.h"

// Gives each C++ source its `openers`. `sources` holds pointers to Source, one for each of the first roots.
void openings_find(Reach *reach, const Toolchain *toolchain, const GPtrArray *sources);

// Gives an `opening` to each of the sources that has enough of one in common with enough others. Those that
// share one get the same pointer.
void openings_share(Arena *arena, const GPtrArray *sources, unsigned workers);

#endif
