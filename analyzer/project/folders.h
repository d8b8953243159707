// Finding one's way about a project's folders. Free what these return.
#ifndef GPULINT_PROJECT_FOLDERS_H
#define GPULINT_PROJECT_FOLDERS_H

#include <glib.h>
#include <stdbool.h>

#define SETTINGS_NAME ".gpulint.yaml"
#define SETTINGS_SHORT_NAME ".gpulint.yml"

// The nearest folder at or above an absolute one that has settings or `.git`, else that folder.
char *folder_root(const char *folder);
// The nearest folder at or above an absolute one that has `.git`, else NULL.
char *folder_repository(const char *folder);
// The real path of the innermost folder that holds all these files and folders, or NULL if none exists.
// Either list may be NULL.
char *folder_around(const char *const *paths, const char *const *more);

typedef struct {
    bool is_plain_file; // for certain, which spares asking the system again
    char name[];
} FolderEntry;

// An array of FolderEntry, sorted by the bytes of their names. Returns NULL, with errno set, if the folder
// cannot be read.
GPtrArray *folder_entries(const char *folder);
// The same, as an array of names.
GPtrArray *folder_names(const char *folder);

bool folder_has(const char *folder, const char *name);
// Those of Git, of package managers and of caches, which hold none of the project's sources.
bool folder_is_of_tools(const char *folder);
// Whether a build system has left its mark there.
bool folder_is_build_output(const char *folder);
bool folder_has_build_name(const char *folder);
bool path_is_within(const char *path, const char *folder);

#endif
