// Finding one's way about a project's folders. Free what these return.
#ifndef GPULINT_PROJECT_FOLDERS_H
#define GPULINT_PROJECT_FOLDERS_H

#include <glib.h>
#include <stdbool.h>

// The nearest folder at or above an absolute one that has `.gpulint.yaml` or `.git`, else that folder.
char *folder_root(const char *folder);
// The names in a folder, sorted by their bytes. Returns NULL, with errno set, if it cannot be read.
GPtrArray *folder_names(const char *folder);

bool folder_has(const char *folder, const char *name);
// Hidden folders, and those of package managers and caches.
bool folder_is_foreign(const char *folder);
bool folder_is_build_output(const char *folder);
bool path_is_within(const char *path, const char *folder);

#endif
