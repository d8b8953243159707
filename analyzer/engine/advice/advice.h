// Gives each incident its verdict. Help texts and fixes are both written from that, and from nothing else.
//
//     proposals.c     the spot and the place; release_call.c, the function to call
//     probes.c        replays the function, and contents.c judges the place on every path to the spot
//     census.c        what other functions may have left in a field or a global
//     captures.c      whether a caller records the function's work in a graph
#ifndef GPULINT_ENGINE_ADVICE_ADVICE_H
#define GPULINT_ENGINE_ADVICE_ADVICE_H

#include "engine/link/program.h"

// For an array of settled Incident pointers.
void advice_give(const Program *program, const GPtrArray *incidents);

#endif
