// Under `--context`, narrows a run's report to the files in its project's focus.
#ifndef GPULINT_CLI_CONTEXT_H
#define GPULINT_CLI_CONTEXT_H

#include "cli/pipeline.h"

// Always true without a context.
bool context_shows_file(const Run *run, const char *path);
// Drops the findings whose story touches no such file.
void context_narrow_findings(Run *run);
// Drops the gaps of other files.
void context_narrow_gaps(Run *run);
// Names the other files that were not analysed at all, since findings may be missing for that.
void context_print_notice(const Run *run);

#endif
