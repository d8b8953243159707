// A compile_commands.json.
#include "fuzz.h"
#include "project/database.h"

bool fuzz_read(const char *bytes, size_t length) {
    Arena *arena = arena_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) commands =
        database_load(arena, fuzz_file("compile_commands.json", bytes, length), fuzz_folder(), &error);
    arena_free(arena);
    return fuzz_outcome(commands != NULL, error);
}
