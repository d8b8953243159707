// The fixes of a run, for `--fix`, `--diff` and the formats that carry them.
#ifndef GPULINT_CLI_FIXING_H
#define GPULINT_CLI_FIXING_H

#include "cli/pipeline.h"
#include "fix/fixer.h"

typedef enum { FIXES_AS_EDITS, FIXES_FOR_REPORT } FixPurpose;

// Gives the run's findings their fixes. Notes get none.
Fixer *fixing_run(Run *run, const Options *options, FixPurpose purpose);
size_t fixing_count(const Run *run);
// On standard error: why findings of `run`, which may be a later one, have no fix.
void fixing_print_obstacles(const Fixer *fixer, const Run *run);

#endif
