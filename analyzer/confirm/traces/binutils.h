// Source lines for the addresses of one executable or library, from binutils.
#ifndef GPULINT_CONFIRM_TRACES_BINUTILS_H
#define GPULINT_CONFIRM_TRACES_BINUTILS_H

#include "confirm/traces/execution.h"

// `frames_by_offset` maps each offset to an empty GArray, which gets its Frames, the innermost first.
// On failure it adds a problem to the run.
bool binutils_resolve(Execution *run, const char *file, GHashTable *frames_by_offset);

#endif
