// Notices a program that is older than its sources, whose lines and behaviour are then another version's.
#ifndef GPULINT_CONFIRM_TRACES_STALENESS_H
#define GPULINT_CONFIRM_TRACES_STALENESS_H

#include "confirm/traces/execution.h"

// `sources` is the set of paths that `file` was built from. Those that are not on this machine do not count.
void staleness_check(Execution *run, const char *file, GHashTable *sources);

#endif
