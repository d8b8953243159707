// From options to findings.
#ifndef GPULINT_CLI_PIPELINE_H
#define GPULINT_CLI_PIPELINE_H

#include "cli/run.h"

// Analyses the inputs, which may be none, and prints nothing but progress. Returns NULL for a bad option; a
// bad file is a gap in the report. The options must outlive the run.
Run *pipeline_run(const Options *options, GError **error);

// Whether the exit status must be 2: a file was not analysed, or something was left out of a strict one.
bool run_is_in_trouble(const Run *run);
// Says on standard error what was assumed and what was left out.
void run_print_notices(const Run *run);

#endif
