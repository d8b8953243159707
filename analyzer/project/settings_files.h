// Which file holds the settings of the sources that a run names.
#ifndef GPULINT_PROJECT_SETTINGS_FILES_H
#define GPULINT_PROJECT_SETTINGS_FILES_H

#include "project/source.h"

// The settings in the root of all that is named, or else in that of the working folder; or NULL. `context`
// may be NULL. Free with g_free.
char *settings_file_find(const char *const *inputs, const char *const *context);
// Appends a Gap for each file of settings that is nearer to some Source than `applied`, which may be NULL.
void settings_files_note_unused(Arena *arena, const GArray *sources, const char *applied, GArray *gaps);

#endif
