// Turns the named files and folders into a list of sources. A named file is always taken; in a folder, what
// Git ignores and what a build made are passed over, and links to other folders are not followed.
#include "project/inputs.h"

#include "project/encodings.h"
#include "project/folders.h"
#include "project/gitignore.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SOURCE_BYTES = 64 << 20 };

typedef struct {
    Arena *arena;
    GArray *sources;
    GHashTable *positions; // from a path to its index in `sources`, plus one
    size_t seen;           // with repeats
    bool has_context, is_in_context;
} Collector;

static const char *file_fault(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0) return g_strerror(errno);
    if (S_ISFIFO(status.st_mode)) return "it is a named pipe, not a regular file";
    if (!S_ISREG(status.st_mode)) return "it is not a regular file";
    return status.st_size > MAX_SOURCE_BYTES ? "it is larger than the limit of 64 MiB" : NULL;
}

GBytes *source_text(const char *path, const char **failure) {
    g_autofree char *text = NULL;
    size_t length = 0;
    *failure = file_fault(path);
    if (!*failure)
        *failure = g_file_get_contents(path, &text, &length, NULL) ? encoding_fault(text, length)
                                                                   : "it could not be read";
    return *failure ? NULL : g_bytes_new_take(g_steal_pointer(&text), length);
}

static void add_source(Collector *collector, const char *path, bool is_named, const char *failure) {
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *absolute = real ? g_strdup(real) : g_canonicalize_filename(path, NULL);
    collector->seen++;
    // With its includers at hand, a header is better analysed through them.
    is_named &= !collector->has_context || !path_is_header(absolute);
    size_t position = GPOINTER_TO_SIZE(g_hash_table_lookup(collector->positions, absolute));
    if (position) {
        Source *known = &g_array_index(collector->sources, Source, position - 1);
        known->is_named |= is_named;
        known->is_context &= collector->is_in_context;
        return;
    }
    Source source = {.path = arena_strdup(collector->arena, absolute),
                     .failure = failure ? failure : file_fault(path),
                     .is_named = is_named,
                     .is_context = collector->is_in_context,
                     .language = language_of_path(path)};
    g_array_append_val(collector->sources, source);
    g_hash_table_insert(collector->positions, (char *)source.path, GSIZE_TO_POINTER(collector->sources->len));
}

static void add_folder(Collector *collector, const char *folder, const IgnorePattern *ignored) {
    g_autoptr(GPtrArray) names = folder_names(folder);
    if (!names) {
        add_source(collector, folder, true, g_strerror(errno));
        return;
    }
    ignored = gitignore_read(collector->arena, ignored, folder, ".gitignore");
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        bool is_folder = lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
        if (name[0] == '.' || (!is_folder && !language_of_path(name)) ||
            gitignore_excludes(ignored, path, is_folder))
            continue;
        if (!is_folder)
            add_source(collector, path, false, NULL);
        else if (!folder_is_foreign(path) && !folder_is_build_output(path))
            add_folder(collector, path, ignored);
    }
}

// The patterns that the folders above one put on it. Naming a folder that they exclude overrules them.
static const IgnorePattern *patterns_above(Arena *arena, const char *folder) {
    g_autofree char *root = folder_root(folder);
    const IgnorePattern *patterns = gitignore_read(arena, NULL, root, ".git/info/exclude");
    for (const char *slash = strchr(folder + strlen(root), '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *above = g_strndup(folder, (size_t)(slash - folder));
        patterns = gitignore_read(arena, patterns, above, ".gitignore");
        g_autofree char *inner = g_strndup(folder, (size_t)(strchrnul(slash + 1, '/') - folder));
        if (gitignore_excludes(patterns, inner, true)) return NULL;
    }
    return patterns;
}

static void add_input(Collector *collector, const char *input) {
    g_autofree char *folder = g_file_test(input, G_FILE_TEST_IS_DIR) ? realpath(input, NULL) : NULL;
    if (!folder) {
        add_source(collector, input, true, NULL);
        return;
    }
    size_t seen = collector->seen;
    add_folder(collector, folder, patterns_above(collector->arena, folder));
    if (collector->seen == seen)
        add_source(collector, folder, true,
                   "this folder has no C, C++ or CUDA file outside build output and .gitignore");
}

GArray *inputs_collect(Arena *arena, const char *const *inputs, const char *const *context) {
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
    Collector collector = {arena, g_array_new(false, false, sizeof(Source)), positions, 0, context != NULL,
                           true};
    for (; context && *context; context++) add_input(&collector, *context);
    collector.is_in_context = false;
    for (; *inputs; inputs++) add_input(&collector, *inputs);
    return collector.sources;
}
