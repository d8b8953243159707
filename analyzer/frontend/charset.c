#include "frontend/charset.h"

#include "frontend/errors.h"
#include "frontend/tokens.h"

#include <string.h>

struct Conversions {
    Arena *arena;
    const char *charset, *fault;
    GArray *files;     // of EmbeddedFile; of two with one name, the parser takes the later
    GHashTable *lines; // from each path that was seen to an array of its converted lines; empty if unchanged
};

const char *charset_of_flags(const char *const *flags) {
    const char *charset = NULL;
    for (; *flags; flags++)
        if (g_str_has_prefix(*flags, CHARSET_FLAG)) charset = *flags + strlen(CHARSET_FLAG);
    // Compilers do not check text that needs no conversion.
    return charset && g_ascii_strcasecmp(charset, "UTF-8") != 0 ? charset : NULL;
}

GBytes *charset_decode(const char *charset, const char *text, size_t length) {
    size_t written = 0;
    char *decoded = g_convert(length ? text : "", (gssize)length, "UTF-8", charset, NULL, &written, NULL);
    return decoded ? g_bytes_new_take(decoded, written) : NULL;
}

Conversions *conversions_new(const char *charset, const EmbeddedFile *in_memory) {
    Arena *arena = arena_new();
    Conversions *conversions = ARENA_NEW(arena, Conversions);
    *conversions = (Conversions){
        arena, charset, NULL, g_array_new(true, true, sizeof(EmbeddedFile)),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    for (; in_memory && in_memory->name; in_memory++) g_array_append_vals(conversions->files, in_memory, 1);
    return conversions;
}

void conversions_free(Conversions *conversions) {
    g_array_unref(conversions->files);
    g_hash_table_unref(conversions->lines);
    arena_free(conversions->arena);
}

static void add_file(Conversions *conversions, const char *path, GBytes *decoded, GPtrArray *lines) {
    size_t length = g_bytes_get_size(decoded);
    const char *text = arena_copy(conversions->arena, g_bytes_get_data(decoded, NULL), length + 1);
    g_array_append_vals(conversions->files, &(EmbeddedFile){path, text, length}, 1);
    g_ptr_array_add(lines, (char *)text);
    for (size_t at = 0; at < length; at++)
        if (is_line_break(text + at, text + length)) g_ptr_array_add(lines, (char *)text + at + 1);
}

typedef struct {
    Conversions *conversions;
    CXTranslationUnit tu;
} Visit;

static void convert_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack, (void)depth;
    const Visit *visit = data;
    Conversions *conversions = visit->conversions;
    const char *path = own_file_path(conversions->arena, visit->tu, file);
    if (!path || g_hash_table_contains(conversions->lines, path)) return;
    GPtrArray *lines = g_ptr_array_new();
    g_hash_table_insert(conversions->lines, (char *)path, lines);
    size_t length = 0;
    const char *text = clang_getFileContents(visit->tu, file, &length);
    if (!text || !length) return;
    g_autoptr(GBytes) original = g_bytes_new_static(text, length);
    g_autoptr(GBytes) decoded = charset_decode(conversions->charset, text, length);
    if (!decoded)
        conversions->fault =
            arena_printf(conversions->arena, "%s is not valid %s, which -finput-charset names", path,
                         conversions->charset);
    else if (!g_bytes_equal(original, decoded))
        add_file(conversions, path, decoded, lines);
}

bool conversions_add(Conversions *conversions, CXTranslationUnit tu) {
    guint before = conversions->files->len;
    clang_getInclusions(tu, convert_file, &(Visit){conversions, tu});
    return conversions->files->len > before;
}

const EmbeddedFile *conversions_files(const Conversions *conversions) {
    return (const EmbeddedFile *)conversions->files->data;
}

const char *conversions_fault(const Conversions *conversions) { return conversions->fault; }

// ---- Columns

static void restore_column(const Conversions *conversions, const char *path, uint32_t line,
                           uint32_t *column) {
    const GPtrArray *lines = path ? g_hash_table_lookup(conversions->lines, path) : NULL;
    if (!lines || !line || line > lines->len || !*column) return;
    const char *text = lines->pdata[line - 1];
    size_t written = 0;
    g_autofree char *before = g_convert(text, (gssize)strnlen(text, *column - 1), conversions->charset,
                                        "UTF-8", NULL, &written, NULL);
    if (before) *column = (uint32_t)written + 1;
}

static void restore_span(const Conversions *conversions, const IrUnit *unit, IrSpan *span) {
    const char *path = ir_location(unit, *span).path;
    restore_column(conversions, path, span->line, &span->column);
    restore_column(conversions, path, span->end_line, &span->end_column);
}

static void restore_function(const Conversions *conversions, const IrUnit *unit, IrFunction *function) {
    restore_span(conversions, unit, &function->span);
    restore_span(conversions, unit, &function->end);
    for (IrId i = 0; i < function->argument_count; i++)
        restore_span(conversions, unit, &function->arguments[i].span);
    for (IrId i = 0; i < function->instruction_count; i++)
        restore_span(conversions, unit, &function->instructions[i].span);
    for (IrId i = 0; i < function->block_count; i++)
        restore_span(conversions, unit, &function->blocks[i].span);
}

void conversions_restore_columns(const Conversions *conversions, IrUnit *unit) {
    for (IrId i = 0; i < unit->function_count; i++) restore_function(conversions, unit, &unit->functions[i]);
    for (IrId i = 0; i < unit->gap_count; i++) {
        Location *where = &unit->gaps[i].where;
        restore_column(conversions, where->path, where->line, &where->column);
        restore_column(conversions, where->path, where->end_line, &where->end_column);
    }
}
