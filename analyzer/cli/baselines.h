// The baselines of a run: which apply to each file, and which of their entries are stale.
#ifndef GPULINT_CLI_BASELINES_H
#define GPULINT_CLI_BASELINES_H

#include "cli/run.h"

bool baselines_load(Run *run, GError **error);
// The run's baseline at a path, or NULL.
Baseline *baselines_find(const Run *run, const char *path);
// Marks the known ones among the run's findings, and gives every entry its state.
void baselines_match(Run *run);
// Puts the stale entries in the report. Due again after any change to their states.
void baselines_list_stale(Run *run);

// Whether a named folder, or one of the context, holds the path, and `--exclude` takes nothing away.
bool run_covers(const Run *run, const char *path);
// Whether stale entries fail the run.
bool baselines_fail(const Run *run);
// On standard error: the stale entries.
void baselines_print_notice(const Run *run);

#endif
