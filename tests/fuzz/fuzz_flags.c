// A compiler's command line, as an option file.
#include "fuzz.h"
#include "project/flags.h"

bool fuzz_read(const char *bytes, size_t length) {
    Arena *arena = arena_new();
    Flags flags = flags_new(arena);
    const char *command[] = {length % 2 ? "nvcc" : "cc", "--options-file", fuzz_file("flags", bytes, length),
                             NULL};
    g_autoptr(GError) error = NULL;
    bool is_read = flags_add(&flags, command, fuzz_folder(), &error);
    flags_clear(&flags);
    arena_free(arena);
    return fuzz_outcome(is_read, error);
}
