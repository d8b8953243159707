// Changes to the baselines of a run.
#ifndef GPULINT_CLI_RECORDING_H
#define GPULINT_CLI_RECORDING_H

#include "cli/run.h"

// Where the run had only a part of the project, analyses all of it to see which entries are truly stale.
bool recording_verify_stale(Run *run, GError **error);
// For `--write-baseline` and `--update-baseline`: adds the run's findings, and drops the stale entries.
bool recording_write(Run *run, GError **error);
// For `--prune-baseline`: only drops.
bool recording_prune(Run *run, GError **error);

#endif
