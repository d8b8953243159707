// Functions and source lines for the addresses of one executable or library, from libdw.
#ifndef GPULINT_CONFIRM_TRACES_DEBUG_INFO_H
#define GPULINT_CONFIRM_TRACES_DEBUG_INFO_H

#include "confirm/traces/execution.h"

// `frames_by_offset` maps each offset to an empty GArray, which gets its Frames, the innermost first.
// `sources` gets the paths of the files that the module was built from; it is a set that owns its strings.
// On failure it adds a problem to the run.
bool debug_info_resolve(Execution *run, const char *file, GHashTable *frames_by_offset, GHashTable *sources);

#endif
