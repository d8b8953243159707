// Works out which file an `#include` means, and where the flags do not say, which one the project has.
#ifndef GPULINT_PROJECT_INCLUDES_H
#define GPULINT_PROJECT_INCLUDES_H

#include "frontend/toolchain.h"
#include "project/source_files.h"

typedef struct {
    SourceFile *file;           // NULL for a system header, and for a missing one
    const char *guessed_folder; // that the parser must be told of, or NULL
    bool is_missing;
} Inclusion;

typedef struct IncludeFinder IncludeFinder;

IncludeFinder *include_finder_new(SourceFiles *files, const Toolchain *toolchain, const char *root);
void include_finder_free(IncludeFinder *finder);

Inclusion include_find(IncludeFinder *finder, const SourceFile *from, const OutlineItem *include,
                       const char *const *flags, bool may_guess);
// For an include that no parse reached: the project's own file that it seems to mean, or NULL.
SourceFile *include_find_own(IncludeFinder *finder, const SourceFile *from, const OutlineItem *include,
                             const char *const *flags);

#endif
