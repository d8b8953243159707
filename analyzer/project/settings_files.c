#include "project/settings_files.h"

#include "project/folders.h"

#include <stdlib.h>

char *settings_file_nearest(const char *folder, const char *root) {
    if (folder_has(folder, SETTINGS_NAME)) return g_build_filename(folder, SETTINGS_NAME, NULL);
    if (folder_has(folder, SETTINGS_SHORT_NAME)) return g_build_filename(folder, SETTINGS_SHORT_NAME, NULL);
    g_autofree char *above = g_path_get_dirname(folder);
    bool is_top = folder_has(folder, ".git") && !(root && path_is_within(above, root));
    return is_top || g_str_equal(above, folder) ? NULL : settings_file_nearest(above, root);
}

char *settings_file_find(const char *const *inputs, const char *const *context) {
    g_autofree char *named = folder_around(inputs, context);
    g_autofree char *here = realpath(".", NULL);
    char *path = named ? settings_file_nearest(named, NULL) : NULL;
    return path || !here ? path : settings_file_nearest(here, NULL);
}

void settings_file_note_twin(Arena *arena, const char *applied, GArray *gaps) {
    g_autofree char *root = applied ? g_path_get_dirname(applied) : NULL;
    g_autofree char *twin = root ? g_build_filename(root, SETTINGS_SHORT_NAME, NULL) : NULL;
    if (!twin || g_str_equal(twin, applied) || !g_file_test(twin, G_FILE_TEST_EXISTS)) return;
    Gap gap = {.kind = GAP_UNUSED_INPUT,
               .where.path = arena_strdup(arena, twin),
               .cause = SETTINGS_NAME " is read in its place; merge the two"};
    g_array_append_val(gaps, gap);
}
