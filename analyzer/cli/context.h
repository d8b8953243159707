// Under `--context`, narrows a run's report to the files in its focus.
#ifndef GPULINT_CLI_CONTEXT_H
#define GPULINT_CLI_CONTEXT_H

#include "cli/run.h"

// Sets the focus: the named files, and those that include one.
void context_find_focus(Run *run);
// Always true without a context.
bool context_shows_file(const Run *run, const char *path);
// Drops the findings whose story touches no such file.
void context_narrow_findings(Run *run);
// Names the other files that were not analysed at all, since findings may be missing for that.
void context_print_notice(const Run *run);

#endif
