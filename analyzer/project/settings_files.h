// Which file holds the settings of the sources that a run names.
#ifndef GPULINT_PROJECT_SETTINGS_FILES_H
#define GPULINT_PROJECT_SETTINGS_FILES_H

#include "project/source.h"

// The settings in the root of all that is named, or else in that of the working folder; or NULL. `context`
// may be NULL. Free with g_free.
char *settings_file_find(const char *const *inputs, const char *const *context);
// The settings at or above a folder, or NULL. The search ends at a repository's top, unless that is below
// `root`. Free with g_free.
char *settings_file_nearest(const char *folder, const char *root);
// Appends a Gap if `applied`, which may be NULL, has a file with the other suffix beside it.
void settings_file_note_twin(Arena *arena, const char *applied, GArray *gaps);

#endif
