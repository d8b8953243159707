// A compile_commands.json.
#ifndef GPULINT_PROJECT_DATABASE_H
#define GPULINT_PROJECT_DATABASE_H

#include "project/source.h"

typedef struct {
    const char *folder;           // that the command runs in
    const char *const *arguments; // ends in NULL
} CompileCommand;

// Returns a table from a file's real path to its first CompileCommand, both in `arena`. `place` is the file
// or its folder; if it is NULL, the root and its `build` are tried, and the table is empty if neither has
// one.
GHashTable *database_load(Arena *arena, const char *place, const char *root, GError **error);
// The same for the text of the file at `path`.
GHashTable *database_parse(Arena *arena, const char *path, const char *text, size_t length, GError **error);

#endif
