// The patterns of the `.gitignore` files between a project's root and one of its folders.
#ifndef GPULINT_PROJECT_GITIGNORE_H
#define GPULINT_PROJECT_GITIGNORE_H

#include "base/arena.h"

#include <stdbool.h>

// A list that is never changed, with the pattern that wins first. NULL is the empty list.
typedef struct IgnorePattern IgnorePattern;

// Adds the patterns of the file `name` in `folder`, if there is one. Paths are absolute.
const IgnorePattern *gitignore_read(Arena *arena, const IgnorePattern *outer, const char *folder,
                                    const char *name);
// Adds one line of such a file, which it may change.
const IgnorePattern *gitignore_add(Arena *arena, const IgnorePattern *next, const char *folder, char *line);
// For a path below the folders of all the patterns.
bool gitignore_excludes(const IgnorePattern *patterns, const char *path, bool is_folder);

#endif
