// The files that Git tracks below a folder. Git is asked once, and only when an answer is needed.
#ifndef GPULINT_PROJECT_TRACKED_H
#define GPULINT_PROJECT_TRACKED_H

#include <glib.h>
#include <stdbool.h>

// Fill in only `folder`.
typedef struct {
    const char *folder;
    GHashTable *paths; // of the files, and of the folders above them
} Tracked;

void tracked_clear(Tracked *tracked);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tracked, tracked_clear)

// For a path that starts with the folder. A folder counts if something in it does.
bool tracked_has(Tracked *tracked, const char *path);
// False with no repository, with no Git, and where Git tracks nothing or refuses to say.
bool tracked_is_known(Tracked *tracked);

#endif
