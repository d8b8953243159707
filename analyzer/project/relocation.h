// Where the files of a compile database are now, if it was written in a container or in another checkout.
#ifndef GPULINT_PROJECT_RELOCATION_H
#define GPULINT_PROJECT_RELOCATION_H

#include "base/arena.h"

#include <glib.h>

// Two absolute folders, or both NULL for no move.
typedef struct {
    const char *from, *to;
} Relocation;

// The move that brings the most of `paths` to files below one of `folders`. Both hold absolute paths.
Relocation relocation_find(Arena *arena, const GPtrArray *paths, const GPtrArray *folders);
// The absolute path that `name` means to a command that ran in `folder` before the move. Free with g_free.
char *relocated_path(Relocation relocation, const char *name, const char *folder);

#endif
