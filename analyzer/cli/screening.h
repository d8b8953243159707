// Leaves out the findings that the project has asked not to hear of, and says where that has gone stale.
#ifndef GPULINT_CLI_SCREENING_H
#define GPULINT_CLI_SCREENING_H

#include "cli/pipeline.h"

// Reads the run's settings and its baseline.
bool screening_load(Run *run, const Options *options, GError **error);
// Applies comments, settings, the baseline and the choice of rules to the run's sorted findings.
void screening_apply(Run *run);
// The same, less the baseline, for one finding that `confirm` saw at run time. `context` is the Run.
bool screening_keeps(Finding *finding, void *context);
// On standard error: excluded files that were named, idle comments and stale entries.
void screening_print_notices(const Run *run);

#endif
