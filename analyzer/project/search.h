// Finds the sources in a folder.
#ifndef GPULINT_PROJECT_SEARCH_H
#define GPULINT_PROJECT_SEARCH_H

#include "base/arena.h"

#include <glib.h>

typedef struct {
    const char *path;    // by way of the links that led to it
    const char *failure; // of a folder that cannot be read; else NULL
    const char *doubt;   // why it is passed over, although it may be the project's own; else NULL
} FoundFile;

// Returns an array of FoundFile, by name within each folder. `folder` is a real path.
GArray *search_folder(Arena *arena, const char *folder);

#endif
