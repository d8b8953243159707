// The fixes of a run, for `--fix`, `--diff` and the formats that carry them.
#ifndef GPULINT_CLI_FIXING_H
#define GPULINT_CLI_FIXING_H

#include "cli/run.h"

typedef enum { FIXES_AS_EDITS, FIXES_FOR_REPORT } FixPurpose;
typedef struct Fixes Fixes;

// Gives the run's findings their fixes, and under `--prune-baseline` the known ones too. Notes get none.
Fixes *fixes_find(Run *run, FixPurpose purpose);
// The same for one of them.
Fixes *fixes_find_one(Run *run, Finding *finding);
void fixes_free(Fixes *fixes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixes, fixes_free)

size_t fixes_finding_count(const Fixes *fixes);
size_t fixes_file_count(const Fixes *fixes);
// Free with g_free.
char *fixes_diff(const Fixes *fixes, const char *root);
bool fixes_write(const Fixes *fixes, GError **error);
// On standard error: why findings of `run`, which may be a later one, have no fix.
void fixes_print_notices(const Fixes *fixes, const Run *run);

#endif
