#include "project/settings_files.h"

#include "project/folders.h"

#include <stdlib.h>

static char *settings_above(const char *folder) {
    g_autofree char *root = folder_root(folder);
    if (folder_has(root, SETTINGS_NAME)) return g_build_filename(root, SETTINGS_NAME, NULL);
    return folder_has(root, SETTINGS_SHORT_NAME) ? g_build_filename(root, SETTINGS_SHORT_NAME, NULL) : NULL;
}

char *settings_file_find(const char *const *inputs, const char *const *context) {
    g_autofree char *named = folder_around(inputs, context);
    g_autofree char *here = realpath(".", NULL);
    char *path = named ? settings_above(named) : NULL;
    return path || !here ? path : settings_above(here);
}

static void note_unused(Arena *arena, const char *path, const char *cause, GArray *gaps) {
    Gap gap = {.kind = GAP_UNUSED_INPUT, .where.path = arena_strdup(arena, path), .cause = cause};
    g_array_append_val(gaps, gap);
}

void settings_files_note_unused(Arena *arena, const GArray *sources, const char *applied, GArray *gaps) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        g_autofree char *folder = g_path_get_dirname(source->path);
        if (source->failure || source->passed_over || !g_hash_table_add(seen, g_strdup(folder))) continue;
        g_autofree char *nearest = settings_above(folder);
        if (nearest && g_strcmp0(nearest, applied) != 0)
            note_unused(arena, nearest, "a run reads one file of settings; analyse this folder by itself",
                        gaps);
    }
    g_autofree char *root = applied ? g_path_get_dirname(applied) : NULL;
    g_autofree char *twin = root ? g_build_filename(root, SETTINGS_SHORT_NAME, NULL) : NULL;
    if (twin && !g_str_equal(twin, applied) && g_file_test(twin, G_FILE_TEST_EXISTS))
        note_unused(arena, twin, SETTINGS_NAME " is read in its place; merge the two", gaps);
}
