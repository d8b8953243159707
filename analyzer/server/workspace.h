// What the editor has open. Paths are real ones, as in a Location, and URIs are spelt as the editor spells
// them.
#ifndef GPULINT_SERVER_WORKSPACE_H
#define GPULINT_SERVER_WORKSPACE_H

#include "base/embedded.h"

#include <glib.h>
#include <stdbool.h>

// A folder, or a document with its text.
typedef struct {
    char *uri, *path, *text;
    int version;
} Resource;

typedef struct {
    GPtrArray *folders, *documents; // of Resource
} Workspace;

Workspace workspace_new(void);
void workspace_clear(Workspace *workspace);

// These take either list. A URI may be NULL, and one that is no local file's is never in a list.
Resource *resources_find(const GPtrArray *list, const char *uri);
// Returns the one that is there already, or NULL for such a URI.
Resource *resources_add(GPtrArray *list, const char *uri);
void resources_remove(GPtrArray *list, const char *uri);

// Whether a document's text is its file's.
bool document_is_saved(const Resource *document);

// Each returns what to free with g_free or g_strfreev.

// NULL unless it is a local file's.
char *path_of_uri(const char *uri);
char *workspace_uri(const Workspace *workspace, const char *path);
// The folders; with none, the project of each open source.
char **workspace_inputs(const Workspace *workspace);
// The documents that differ from their files. It borrows their texts.
EmbeddedFile *workspace_unsaved(const Workspace *workspace);

#endif
