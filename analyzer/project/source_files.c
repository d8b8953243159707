// Reads files for the survey, and fills in the templates from which a build would generate headers.
#include "project/source_files.h"

#include "frontend/charset.h"
#include "project/inputs.h"
#include "project/launches.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *const template_suffixes[] = {".in", ".cmake", ".cmake.in", ".in.cmake", ".meson"};

static void clear_file(void *data) {
    SourceFile *file = data;
    g_bytes_unref(file->text);
    if (file->mentions) g_array_unref(file->mentions);
    arena_free(file->arena);
}

SourceFiles source_files_new(Arena *arena) {
    return (SourceFiles){arena,
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, clear_file),
                         g_hash_table_new(g_str_hash, g_str_equal),
                         g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL),
                         NULL,
                         NULL};
}

void source_files_clear(SourceFiles *files) {
    g_hash_table_unref(files->by_path);
    g_hash_table_unref(files->failures);
    g_hash_table_unref(files->refused);
}

// Text that is not valid in its encoding is the parser's to refuse.
static SourceFile *add_file(SourceFiles *files, const char *path, GBytes *text) {
    size_t length;
    const char *code = g_bytes_get_data(text, &length);
    GBytes *decoded = files->charset ? charset_decode(files->charset, code, length) : NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    SourceFile *file = ARENA_NEW(files->arena, SourceFile);
    file->path = arena_strdup(files->arena, path);
    file->folder = arena_strdup(files->arena, folder);
    file->text = decoded ? decoded : g_bytes_ref(text);
    code = g_bytes_get_data(file->text, &length);
    file->outline = outline_read(files->arena, length ? code : "", length);
    g_hash_table_insert(files->by_path, (char *)file->path, file);
    return file;
}

// An editor's text is UTF-8, and the parser expects the encoding that the flags name.
static GBytes *as_saved(const EmbeddedFile *unsaved, const char *charset) {
    gsize length = 0;
    char *text =
        charset ? g_convert(unsaved->text, (gssize)unsaved->length, charset, "UTF-8", NULL, &length, NULL)
                : NULL;
    return text ? g_bytes_new_take(text, length) : g_bytes_new(unsaved->text, unsaved->length);
}

SourceFile *source_files_read(SourceFiles *files, const char *path, const char **failure) {
    SourceFile *known = g_hash_table_lookup(files->by_path, path);
    if (known && !known->generated_text) return known;
    const char *cause = g_hash_table_lookup(files->failures, path);
    if (cause) {
        *failure = cause;
        return NULL;
    }
    g_autofree char *real = g_file_test(path, G_FILE_TEST_EXISTS) ? realpath(path, NULL) : NULL;
    known = real ? g_hash_table_lookup(files->by_path, real) : NULL;
    if (known) return known;
    const EmbeddedFile *unsaved = real ? embedded_find(files->unsaved, real) : NULL;
    g_autoptr(GBytes) text = unsaved ? as_saved(unsaved, files->charset) : source_text(path, failure);
    if (!text)
        g_hash_table_insert(files->failures, (char *)arena_strdup(files->arena, path), (char *)*failure);
    if (!text) return NULL;
    g_autoptr(GBytes) joined = with_joined_chevrons(text);
    GBytes *parsed = joined ? joined : text;
    SourceFile *file = add_file(files, real ? real : path, parsed);
    size_t length;
    const char *code = g_bytes_get_data(parsed, &length);
    if (joined || unsaved)
        file->generated_text = arena_printf(files->arena, "%.*s", (int)length, length ? code : "");
    return file;
}

SourceFile *source_files_include(SourceFiles *files, const char *path) {
    const char *failure = NULL;
    SourceFile *file = source_files_read(files, path, &failure);
    char *real = !file && g_strcmp0(failure, g_strerror(ENOENT)) != 0 ? realpath(path, NULL) : NULL;
    if (real) g_hash_table_add(files->refused, real);
    return file;
}

// Drops every line that the build would decide, and keeps the numbering. The options that it would have
// defined are left for the survey to choose.
static const char *fill_template(Arena *arena, const char *text, size_t length) {
    g_autoptr(GRegex) decided =
        g_regex_new("^[ \t]*#[ \t]*(cmakedefine|mesondefine|undef\\b).*$|^.*(@\\w+@|\\$\\{\\w+\\}).*$",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *filled =
        g_regex_replace_literal(decided, length ? text : "", (gssize)length, 0, "", 0, NULL);
    return arena_strdup(arena, filled ? filled : "");
}

SourceFile *source_files_generate(SourceFiles *files, const char *path) {
    g_autofree char *plain = g_canonicalize_filename(path, NULL);
    SourceFile *file = g_hash_table_lookup(files->by_path, plain);
    for (size_t i = 0; !file && i < G_N_ELEMENTS(template_suffixes); i++) {
        g_autofree char *template = g_strconcat(plain, template_suffixes[i], NULL);
        const char *failure;
        g_autoptr(GBytes) text = source_text(template, &failure);
        if (!text) continue;
        const char *filled =
            fill_template(files->arena, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
        g_autoptr(GBytes) bytes = g_bytes_new_static(filled, strlen(filled));
        file = add_file(files, plain, bytes);
        file->generated_text = filled;
    }
    return file;
}

const GArray *source_file_mentions(const SourceFile *file) {
    SourceFile *reading = (SourceFile *)file;
    if (file->mentions) return file->mentions;
    reading->arena = arena_new();
    return reading->mentions = mentions_read(file->arena, file->text);
}

size_t template_stem_length(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(template_suffixes); i++) {
        if (!g_str_has_suffix(name, template_suffixes[i])) continue;
        g_autofree char *stem = g_strndup(name, strlen(name) - strlen(template_suffixes[i]));
        if (path_is_header(stem)) return strlen(stem);
    }
    return 0;
}
