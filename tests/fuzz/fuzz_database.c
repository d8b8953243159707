// A compile_commands.json.
#include "fuzz.h"
#include "project/database.h"

bool fuzz_read(const char *bytes, size_t length) {
    Arena *arena = arena_new();
    g_autoptr(GError) error = NULL;
    const char *roots[] = {fuzz_folder(), NULL};
    Database *database =
        database_load(arena, fuzz_file("compile_commands.json", bytes, length), roots, &error);
    if (database) {
        database_fit(database, arena, roots);
        database_free(database);
    }
    arena_free(arena);
    return fuzz_outcome(database != NULL, error);
}
