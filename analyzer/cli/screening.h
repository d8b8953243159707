// Leaves out the findings that the project has asked not to hear of.
#ifndef GPULINT_CLI_SCREENING_H
#define GPULINT_CLI_SCREENING_H

#include "cli/run.h"

// Applies comments, settings, baselines and the choice of rules to the run's sorted findings, and puts what
// is left in the report.
void screening_apply(Run *run);
// The same, less the baseline, for one finding that `confirm` saw at run time. `context` is the Run.
bool screening_keeps(Finding *finding, void *context);
// On standard error: the comments that suppress nothing.
void screening_print_notice(const Run *run);

#endif
