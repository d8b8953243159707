// Turns the named files and folders into a list of sources. A named file is always taken.
#include "project/inputs.h"

#include "project/search.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SOURCE_BYTES = 64 << 20, CHECKED_BYTES = 8192 };

typedef struct {
    Arena *arena;
    GArray *sources;
    GHashTable *positions; // from a path to its index in `sources`, plus one
    bool has_context, is_in_context;
} Collector;

static const char *file_fault(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0) return g_strerror(errno);
    if (S_ISFIFO(status.st_mode)) return "it is a named pipe, not a regular file";
    if (!S_ISREG(status.st_mode)) return "it is not a regular file";
    return status.st_size > MAX_SOURCE_BYTES ? "it is larger than the limit of 64 MiB" : NULL;
}

const char *text_fault(const char *text, size_t length) {
    return length && memchr(text, '\0', MIN(length, CHECKED_BYTES))
               ? "it is UTF-16 or binary, since it has zero bytes; save it as UTF-8"
               : NULL;
}

GBytes *source_text(const char *path, const char **failure) {
    g_autofree char *text = NULL;
    size_t length = 0;
    *failure = file_fault(path);
    if (!*failure)
        *failure = g_file_get_contents(path, &text, &length, NULL) ? text_fault(text, length)
                                                                   : "it could not be read";
    return *failure ? NULL : g_bytes_new_take(g_steal_pointer(&text), length);
}

GBytes *source_text_or_unsaved(const EmbeddedFile *unsaved, const char *path, const char **failure) {
    const EmbeddedFile *file = embedded_find(unsaved, path);
    return file ? g_bytes_new(file->text, file->length) : source_text(path, failure);
}

GBytes *source_text_without_zeros(const char *path) {
    char *text = NULL;
    size_t length = 0, kept = 0;
    if (file_fault(path) || !g_file_get_contents(path, &text, &length, NULL)) return NULL;
    for (size_t i = 0; i < length; i++)
        if (text[i]) text[kept++] = text[i];
    return g_bytes_new_take(text, kept);
}

static void add_source(Collector *collector, FoundFile file, bool is_named) {
    g_autofree char *real = realpath(file.path, NULL);
    g_autofree char *absolute = g_canonicalize_filename(file.path, NULL);
    const char *path = real ? real : absolute;
    // With its includers at hand, a header is better analysed through them.
    is_named &= !collector->has_context || !path_is_header(path);
    size_t position = GPOINTER_TO_SIZE(g_hash_table_lookup(collector->positions, path));
    if (position) {
        Source *known = &g_array_index(collector->sources, Source, position - 1);
        known->is_named |= is_named;
        known->is_context &= collector->is_in_context;
        if (!file.doubt) known->passed_over = NULL;
        return;
    }
    Source source = {.path = arena_strdup(collector->arena, path),
                     .found_as = arena_strdup(collector->arena, absolute),
                     .passed_over = file.doubt,
                     .failure = file.failure ? file.failure : file_fault(file.path),
                     .is_named = is_named,
                     .is_context = collector->is_in_context,
                     .language = language_of_path(file.path)};
    g_array_append_val(collector->sources, source);
    g_hash_table_insert(collector->positions, (char *)source.path, GSIZE_TO_POINTER(collector->sources->len));
}

static void add_folder(Collector *collector, const char *folder) {
    g_autoptr(GArray) found = search_folder(collector->arena, folder);
    bool is_empty = true;
    for (guint i = 0; i < found->len; i++) {
        FoundFile file = g_array_index(found, FoundFile, i);
        add_source(collector, file, file.failure != NULL);
        is_empty &= file.doubt != NULL;
    }
    const char *failure = "this folder has no C, C++ or CUDA file outside build output and .gitignore";
    if (is_empty) add_source(collector, (FoundFile){.path = folder, .failure = failure}, true);
}

static void add_input(Collector *collector, const char *input) {
    g_autofree char *folder = g_file_test(input, G_FILE_TEST_IS_DIR) ? realpath(input, NULL) : NULL;
    if (folder)
        add_folder(collector, folder);
    else
        add_source(collector, (FoundFile){.path = input}, true);
}

GArray *inputs_collect(Arena *arena, const char *const *inputs, const char *const *context) {
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
    Collector collector = {arena, g_array_new(false, false, sizeof(Source)), positions, context != NULL,
                           true};
    for (; context && *context; context++) add_input(&collector, *context);
    collector.is_in_context = false;
    for (; *inputs; inputs++) add_input(&collector, *inputs);
    return collector.sources;
}
