// A header's function and a template's instance are in each unit that uses them. The program keeps one of
// each.
#ifndef GPULINT_ENGINE_LINK_COPIES_H
#define GPULINT_ENGINE_LINK_COPIES_H

#include "engine/link/program.h"

// Drops each function that means just what an earlier one does, and points the units and symbols to that one.
// The symbols must be resolved. `contested` is the set of the keys of the virtual methods whose overrides
// depend on the unit that calls them.
void copies_merge(Program *program, GHashTable *contested);

#endif
