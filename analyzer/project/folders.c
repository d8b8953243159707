// The project's root, and the folders that hold none of its sources.
#include "project/folders.h"

#include "frontend/tokens.h"

#include <dirent.h>
#include <string.h>

bool folder_has(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

char *folder_root(const char *folder) {
    if (folder_has(folder, ".gpulint.yaml") || folder_has(folder, ".git")) return g_strdup(folder);
    g_autofree char *above = g_strdup(folder);
    for (char *slash = strrchr(above, '/'); slash && slash != above; slash = strrchr(above, '/')) {
        *slash = '\0';
        if (folder_has(above, ".gpulint.yaml") || folder_has(above, ".git")) return g_steal_pointer(&above);
    }
    return g_strdup(folder);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *folder_names(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (!is_listed(entry->d_name, ". ..")) g_ptr_array_add(names, g_strdup(entry->d_name));
    closedir(listing);
    g_ptr_array_sort(names, compare_names);
    return names;
}

bool folder_is_foreign(const char *folder) {
    g_autofree char *name = g_path_get_basename(folder);
    return name[0] == '.' || is_listed(name, "node_modules site-packages") ||
           folder_has(folder, "pyvenv.cfg") || folder_has(folder, "conda-meta") ||
           folder_has(folder, "CACHEDIR.TAG");
}

bool folder_is_build_output(const char *folder) {
    g_autofree char *name = g_path_get_basename(folder);
    if (is_listed(name, "build _build CMakeFiles") || g_str_has_prefix(name, "cmake-build-")) return true;
    // A build in the source folder itself leaves its cache beside the sources.
    return (folder_has(folder, "CMakeCache.txt") && !folder_has(folder, "CMakeLists.txt")) ||
           folder_has(folder, "meson-private");
}

bool path_is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (length == 1 || path[length] == '/' || !path[length]);
}
