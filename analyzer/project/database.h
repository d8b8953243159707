// A compile_commands.json.
#ifndef GPULINT_PROJECT_DATABASE_H
#define GPULINT_PROJECT_DATABASE_H

#include "project/relocation.h"
#include "project/source.h"

typedef struct CompileCommand {
    const char *path;             // of its source, absolute, as it was where the database was written
    const char *folder;           // that the command ran in
    const char *const *arguments; // ends in NULL
    struct CompileCommand *next;  // for the same source
} CompileCommand;

typedef struct {
    const char *path;      // NULL if there is no database
    GPtrArray *commands;   // in their order
    GHashTable *by_source; // from a source's real path to its first command
    Relocation relocation;
} Database;

// `place` is the file or its folder. If it is NULL, each of `roots` and its `build` are tried, and the
// database is empty if none has one. The text is in `arena`. Returns NULL for a file that cannot be read.
Database *database_load(Arena *arena, const char *place, const char *const *roots, GError **error);
// The same for the text of the file at `path`.
Database *database_parse(Arena *arena, const char *path, const char *text, size_t length, GError **error);
void database_free(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_free)

// Returns whether it lists any file below one of `roots`, if need be after a move to one of them or to the
// database's folder or its parent.
bool database_fit(Database *database, Arena *arena, const char *const *roots);

#endif
