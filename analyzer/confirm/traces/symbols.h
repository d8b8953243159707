// Turns the addresses of a run's stacks into functions and source lines.
#ifndef GPULINT_CONFIRM_TRACES_SYMBOLS_H
#define GPULINT_CONFIRM_TRACES_SYMBOLS_H

#include "confirm/traces/execution.h"

// Fills in every stack's frames. A module that is not where it ran is looked for in `trace_folder`.
void symbols_resolve(Execution *run, const char *trace_folder);

#endif
