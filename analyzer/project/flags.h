// Compiler command lines, GCC's, Clang's or nvcc's, cut down to what changes how a file parses.
#ifndef GPULINT_PROJECT_FLAGS_H
#define GPULINT_PROJECT_FLAGS_H

#include "project/relocation.h"
#include "project/source.h"

typedef struct {
    Arena *arena;
    // For Clang. Each is one string with its value attached, and paths are absolute: `-I/a/b`, `-DGPU=1`.
    GPtrArray *arguments;
    Language language;       // from `-x`, or LANGUAGE_NONE
    Language least_language; // from the compiler's name: g++ takes a `.c` file as C++
    const char *c_standard, *cxx_standard;
    Relocation relocation; // of the paths in the command that is added next
} Flags;

Flags flags_new(Arena *arena);
void flags_clear(Flags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

// Adds a command line, which ends in NULL and may start with the compiler. Paths are relative to `folder`.
bool flags_add(Flags *flags, const char *const *command, const char *folder, GError **error);

#endif
