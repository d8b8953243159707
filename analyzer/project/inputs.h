// The files that the command line names, directly or by their folder.
#ifndef GPULINT_PROJECT_INPUTS_H
#define GPULINT_PROJECT_INPUTS_H

#include "project/source.h"

// Returns an array of Source, each file once: in the order named, and by name within a folder. What cannot be
// read is a source with a failure.
// The sources in the folders of `context`, which may be NULL, come first.
GArray *inputs_collect(Arena *arena, const char *const *inputs, const char *const *context);

// Returns a source file's text, or NULL with the reason in `failure`. Never waits on a pipe or a device.
GBytes *source_text(const char *path, const char **failure);
// The same, but an editor's text comes first. `unsaved` has real paths, and may be NULL.
GBytes *source_text_or_unsaved(const EmbeddedFile *unsaved, const char *path, const char **failure);
// Enough of any file to see the names in it, even in UTF-16; or NULL.
GBytes *source_text_without_zeros(const char *path);
// Why no compiler would take these bytes for text, or NULL.
const char *text_fault(const char *text, size_t length);

#endif
