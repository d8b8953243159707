#include "server/workspace.h"

#include "frontend/language.h"
#include "project/folders.h"
#include "project/inputs.h"
#include "project/settings_files.h"
#include "report/sarif_parts.h"
#include "report/words.h"

static void free_resource(void *data) {
    Resource *resource = data;
    g_free(resource->uri);
    g_free(resource->path);
    g_free(resource->text);
    g_free(resource);
}

Workspace workspace_new(void) {
    return (Workspace){g_ptr_array_new_with_free_func(free_resource),
                       g_ptr_array_new_with_free_func(free_resource)};
}

void workspace_clear(Workspace *workspace) {
    g_ptr_array_unref(workspace->folders);
    g_ptr_array_unref(workspace->documents);
}

// A file that has not been saved yet has the real path of its folder.
char *path_of_uri(const char *uri) {
    g_autofree char *path = uri ? g_filename_from_uri(uri, NULL, NULL) : NULL;
    if (!path || g_file_test(path, G_FILE_TEST_EXISTS)) return path ? resolved_folder(path) : NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real = resolved_folder(folder);
    return g_build_filename(real, strrchr(path, '/'), NULL);
}

Resource *resources_find(const GPtrArray *list, const char *uri) {
    for (guint i = 0; i < list->len; i++)
        if (g_strcmp0(((Resource *)list->pdata[i])->uri, uri) == 0) return list->pdata[i];
    return NULL;
}

Resource *resources_add(GPtrArray *list, const char *uri) {
    Resource *resource = resources_find(list, uri);
    char *path = resource ? NULL : path_of_uri(uri);
    if (!path) return resource;
    resource = g_new(Resource, 1);
    *resource = (Resource){.uri = g_strdup(uri), .path = path};
    g_ptr_array_add(list, resource);
    return resource;
}

void resources_remove(GPtrArray *list, const char *uri) {
    g_ptr_array_remove(list, resources_find(list, uri));
}

bool document_is_saved(const Resource *document) {
    const char *failure;
    g_autoptr(GBytes) saved = source_text(document->path, &failure);
    g_autoptr(GBytes) shown = g_bytes_new_static(document->text, strlen(document->text));
    return saved && g_bytes_equal(saved, shown);
}

char *workspace_uri(const Workspace *workspace, const char *path) {
    for (guint i = 0; i < workspace->documents->len; i++) {
        const Resource *document = workspace->documents->pdata[i];
        if (g_str_equal(document->path, path)) return g_strdup(document->uri);
    }
    for (guint i = 0; i < workspace->folders->len; i++) {
        const Resource *folder = workspace->folders->pdata[i];
        const char *below = path_below(path, folder->path);
        if (!below) continue;
        g_autofree char *escaped = g_uri_escape_string(below, "/", false);
        return g_strconcat(folder->uri, g_str_has_suffix(folder->uri, "/") ? "" : "/", escaped, NULL);
    }
    return sarif_file_uri(path);
}

// A file outside any project is analysed alone, since its folder may be someone's home.
static char *project_of(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *settings = settings_file_nearest(folder, NULL);
    char *root = settings ? g_path_get_dirname(settings) : folder_repository(folder);
    return root ? root : g_strdup(path);
}

char **workspace_inputs(const Workspace *workspace) {
    GPtrArray *inputs = g_ptr_array_new();
    for (guint i = 0; i < workspace->folders->len; i++)
        g_ptr_array_add(inputs, g_strdup(((Resource *)workspace->folders->pdata[i])->path));
    for (guint i = 0; !workspace->folders->len && i < workspace->documents->len; i++) {
        const char *path = ((Resource *)workspace->documents->pdata[i])->path;
        g_autofree char *project =
            language_of_path(path) && g_file_test(path, G_FILE_TEST_EXISTS) ? project_of(path) : NULL;
        if (project && !g_ptr_array_find_with_equal_func(inputs, project, g_str_equal, NULL))
            g_ptr_array_add(inputs, g_steal_pointer(&project));
    }
    g_ptr_array_add(inputs, NULL);
    return (char **)g_ptr_array_free(inputs, false);
}

EmbeddedFile *workspace_unsaved(const Workspace *workspace) {
    EmbeddedFile *unsaved = g_new0(EmbeddedFile, workspace->documents->len + 1), *next = unsaved;
    for (guint i = 0; i < workspace->documents->len; i++) {
        const Resource *document = workspace->documents->pdata[i];
        if (!document_is_saved(document))
            *next++ = (EmbeddedFile){document->path, document->text, strlen(document->text)};
    }
    return unsaved;
}
