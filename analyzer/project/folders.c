// The project's root, and the folders that hold none of its sources.
#include "project/folders.h"

#include "frontend/tokens.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

bool folder_has(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool is_root(const char *folder) {
    return folder_has(folder, SETTINGS_NAME) || folder_has(folder, SETTINGS_SHORT_NAME) ||
           folder_has(folder, ".git");
}

char *folder_root(const char *folder) {
    if (is_root(folder)) return g_strdup(folder);
    g_autofree char *above = g_strdup(folder);
    for (char *slash = strrchr(above, '/'); slash && slash != above; slash = strrchr(above, '/')) {
        *slash = '\0';
        if (is_root(above)) return g_steal_pointer(&above);
    }
    return g_strdup(folder);
}

char *folder_repository(const char *folder) {
    if (folder_has(folder, ".git")) return g_strdup(folder);
    g_autofree char *above = g_path_get_dirname(folder);
    return g_str_equal(above, folder) ? NULL : folder_repository(above);
}

static void widen(char **around, const char *path) {
    g_autofree char *folder =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *real = realpath(folder, NULL);
    if (!*around) *around = g_strdup(real);
    while (real && !path_is_within(real, *around)) {
        char *slash = strrchr(*around, '/');
        slash[slash == *around] = '\0';
    }
}

char *folder_around(const char *const *paths, const char *const *more) {
    char *around = NULL;
    for (; paths && *paths; paths++) widen(&around, *paths);
    for (; more && *more; more++) widen(&around, *more);
    return around;
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(FolderEntry *const *)a)->name, (*(FolderEntry *const *)b)->name);
}

static FolderEntry *new_entry(const struct dirent *found) {
    size_t size = strlen(found->d_name) + 1;
    FolderEntry *entry = g_malloc(sizeof *entry + size);
    entry->is_plain_file = found->d_type == DT_REG;
    memcpy(entry->name, found->d_name, size);
    return entry;
}

GPtrArray *folder_entries(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return NULL;
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *found = readdir(listing); found; found = readdir(listing))
        if (!is_listed(found->d_name, ". ..")) g_ptr_array_add(entries, new_entry(found));
    closedir(listing);
    g_ptr_array_sort(entries, compare_names);
    return entries;
}

GPtrArray *folder_names(const char *folder) {
    g_autoptr(GPtrArray) entries = folder_entries(folder);
    GPtrArray *names = entries ? g_ptr_array_new_with_free_func(g_free) : NULL;
    for (guint i = 0; names && i < entries->len; i++)
        g_ptr_array_add(names, g_strdup(((const FolderEntry *)entries->pdata[i])->name));
    return names;
}

bool folder_is_of_tools(const char *folder) {
    g_autofree char *name = g_path_get_basename(folder);
    return is_listed(name, ".git node_modules site-packages") || folder_has(folder, "pyvenv.cfg") ||
           folder_has(folder, "conda-meta") || folder_has(folder, "CACHEDIR.TAG");
}

// A build in the source folder itself leaves its cache beside the sources.
bool folder_is_build_output(const char *folder) {
    return (folder_has(folder, "CMakeCache.txt") && !folder_has(folder, "CMakeLists.txt")) ||
           folder_has(folder, "meson-private");
}

bool folder_has_build_name(const char *folder) {
    g_autofree char *name = g_path_get_basename(folder);
    return is_listed(name, "build _build") || g_str_has_prefix(name, "cmake-build-");
}

bool path_is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (length == 1 || path[length] == '/' || !path[length]);
}
