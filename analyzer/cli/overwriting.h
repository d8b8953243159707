// Keeps output from landing on an input.
#ifndef GPULINT_CLI_OVERWRITING_H
#define GPULINT_CLI_OVERWRITING_H

#include "cli/run.h"

// Refuses a path, given to `option`, that is one of the run's inputs. It may be NULL.
bool run_may_write(const Run *run, const char *option, const char *path, GError **error);
// The same, but the path may be a baseline.
bool run_may_write_baseline(const Run *run, const char *path, GError **error);

#endif
