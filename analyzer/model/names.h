// Function names as models write them: `{a,b}` for alternatives, and patterns with `*` and `[A-Z]`.
#ifndef GPULINT_MODEL_NAMES_H
#define GPULINT_MODEL_NAMES_H

#include <glib.h>
#include <stdbool.h>

// Adds to `names` a new string for each choice of alternatives. Returns what is wrong with `text`, or NULL.
const char *name_expand(const char *text, GPtrArray *names);

bool name_is_pattern(const char *name);
bool pattern_matches(const char *pattern, const char *name);
// How many characters a pattern pins down. Of the patterns that match a name, the longest counts.
unsigned pattern_length(const char *pattern);

// A new string: `name` without what headers and compilers add (`_v2`, `_ptsz`, `__builtin_`, `__..._chk`).
char *name_undecorated(const char *name);

#endif
