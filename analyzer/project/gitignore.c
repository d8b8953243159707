// Matches paths as Git does, so that neither Git nor a repository is needed.
#include "project/gitignore.h"

#include <fnmatch.h>
#include <glib.h>
#include <string.h>

struct IgnorePattern {
    const IgnorePattern *next;
    const char *glob;
    size_t folder_length;
    bool is_negated, is_anchored, wants_folder;
};

const IgnorePattern *gitignore_add(Arena *arena, const IgnorePattern *next, const char *folder, char *line) {
    g_strchomp(line);
    if (!*line || *line == '#') return next;
    IgnorePattern *pattern = ARENA_NEW(arena, IgnorePattern);
    *pattern = (IgnorePattern){.next = next, .folder_length = strlen(folder), .is_negated = *line == '!'};
    line += pattern->is_negated;
    pattern->wants_folder = g_str_has_suffix(line, "/");
    if (pattern->wants_folder) line[strlen(line) - 1] = '\0';
    pattern->is_anchored = strchr(line, '/') != NULL;
    pattern->glob = arena_strdup(arena, line + (*line == '/'));
    return pattern;
}

const IgnorePattern *gitignore_read(Arena *arena, const IgnorePattern *outer, const char *folder,
                                    const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return outer;
    g_auto(GStrv) lines = g_strsplit(text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), "\n", -1);
    for (char **line = lines; *line; line++) outer = gitignore_add(arena, outer, folder, *line);
    return outer;
}

// `**` stands for any number of folders. On a mismatch only the latest one needs to take one more.
static bool parts_match(char **glob, char **path) {
    char **retry_glob = NULL, **retry_path = NULL;
    while (*path) {
        if (*glob && strcmp(*glob, "**") == 0) {
            retry_glob = ++glob;
            retry_path = path;
        } else if (*glob && fnmatch(*glob, *path, 0) == 0) {
            glob++;
            path++;
        } else if (retry_glob) {
            glob = retry_glob;
            path = ++retry_path;
        } else {
            return false;
        }
    }
    return !*glob;
}

static bool matches(const IgnorePattern *pattern, const char *path) {
    if (!pattern->is_anchored) return fnmatch(pattern->glob, strrchr(path, '/') + 1, 0) == 0;
    const char *relative = path + pattern->folder_length;
    g_auto(GStrv) glob_parts = g_strsplit(pattern->glob, "/", -1);
    g_auto(GStrv) path_parts = g_strsplit(relative + (*relative == '/'), "/", -1);
    return parts_match(glob_parts, path_parts);
}

bool gitignore_excludes(const IgnorePattern *patterns, const char *path, bool is_folder) {
    for (const IgnorePattern *pattern = patterns; pattern; pattern = pattern->next)
        if ((is_folder || !pattern->wants_folder) && matches(pattern, path)) return !pattern->is_negated;
    return false;
}
