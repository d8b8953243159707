// The macros that flags give, as tables from a name to its value, or to NULL if a flag undefines it. Each
// function returns a new table, with its text in `arena` or in the flags.
#ifndef GPULINT_PROJECT_MACRO_TABLES_H
#define GPULINT_PROJECT_MACRO_TABLES_H

#include "project/source.h"

GHashTable *macros_of_flags(Arena *arena, const char *const *flags);
// One of a list of builds, which has undefined whatever only the others define.
GHashTable *macros_of_build(Arena *arena, const Build *build, const Build *all);
// Those on which all the builds agree.
GHashTable *macros_of_all_builds(Arena *arena, const Build *all);
GHashTable *macros_copy(GHashTable *macros);

#endif
