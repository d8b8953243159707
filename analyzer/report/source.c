// Splits files into lines as Clang does: at LF, CRLF and a lone CR.
#include "report/source.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
    char *contents;
    GArray *lines; // of SourceLine
} SourceFile;

struct Sources {
    GHashTable *files; // path to SourceFile
    const EmbeddedFile *unsaved;
};

static void source_file_free(void *data) {
    SourceFile *file = data;
    g_free(file->contents);
    g_array_unref(file->lines);
    g_free(file);
}

static void split_lines(const char *text, size_t length, GArray *lines) {
    size_t skipped = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    for (size_t start = skipped; start < length; skipped = 0) {
        size_t end = start;
        while (end < length && text[end] != '\n' && text[end] != '\r') end++;
        SourceLine line = {text + start, end - start, skipped};
        g_array_append_val(lines, line);
        start = end + (text[end] == '\r' && text[end + 1] == '\n' ? 2 : 1);
    }
}

static SourceFile *source_file_read(const char *path, const EmbeddedFile *unsaved) {
    SourceFile *file = g_new0(SourceFile, 1);
    file->lines = g_array_new(FALSE, FALSE, sizeof(SourceLine));
    size_t length = 0;
    // Reading a pipe a second time would wait for ever.
    if (unsaved)
        split_lines(unsaved->text, unsaved->length, file->lines);
    else if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
             g_file_get_contents(path, &file->contents, &length, NULL))
        split_lines(file->contents, length, file->lines);
    return file;
}

Sources *sources_new(void) { return sources_with(NULL); }

Sources *sources_with(const EmbeddedFile *unsaved) {
    Sources *sources = g_new(Sources, 1);
    sources->unsaved = unsaved;
    sources->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, source_file_free);
    return sources;
}

void sources_free(Sources *sources) {
    g_hash_table_unref(sources->files);
    g_free(sources);
}

bool sources_line(Sources *sources, const char *path, uint32_t number, SourceLine *line) {
    if (!path || number == 0) return false;
    SourceFile *file = g_hash_table_lookup(sources->files, path);
    if (!file) {
        file = source_file_read(path, embedded_find(sources->unsaved, path));
        g_hash_table_insert(sources->files, g_strdup(path), file);
    }
    if (number > file->lines->len) return false;
    *line = g_array_index(file->lines, SourceLine, number - 1);
    return true;
}

size_t source_line_offset(SourceLine line, uint32_t column) {
    return column > line.skipped ? MIN(column - line.skipped - 1, line.length) : 0;
}
