// The unit's files: their text, the parser's errors in them, and where in them a cursor lies.
#include "frontend/lower/tree/sources.h"

#include "frontend/lower/tree/cursors.h"

#include <stdlib.h>
#include <string.h>

// For a file of a precompiled header, Clang's own real path only has its `..` struck out, links or not.
static const char *real_path(Unit *unit, CXFile file) {
    const char *name = keep_string(unit->scratch, clang_getFileName(file));
    char *resolved = realpath(name, NULL);
    g_autofree char *absolute = resolved ? NULL : g_canonicalize_filename(name, NULL);
    const char *path = arena_strdup(unit->arena, resolved ? resolved : absolute);
    free(resolved);
    return path;
}

static Source *new_source(Unit *unit, CXFile file, const char *path) {
    Source *source = g_new0(Source, 1);
    size_t size = 0;
    const char *text = file ? clang_getFileContents(unit->tu, file, &size) : NULL;
    source->id = unit->files->len;
    source->file = file;
    source->path = path;
    source->text = text ? text : "";
    source->size = text ? (uint32_t)size : 0;
    source->errors = g_array_new(false, false, sizeof(SourceError));
    g_array_append_val(unit->files, source->path);
    g_ptr_array_add(unit->sources, source);
    return source;
}

Source *source_of(Unit *unit, CXFile file) {
    Source *source = g_hash_table_lookup(unit->source_by_file, file);
    if (source) return source;
    // clang_File_isEqual takes all files that exist only in memory for one.
    const char *path = real_path(unit, file);
    for (guint i = 0; i < unit->sources->len && !source; i++) {
        Source *known = unit->sources->pdata[i];
        if (strcmp(known->path, path) == 0) source = known;
    }
    if (!source) source = new_source(unit, file, path);
    g_hash_table_insert(unit->source_by_file, file, source);
    return source;
}

bool is_in_source_file(Unit *unit, CXCursor cursor) {
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return file && source_of(unit, file)->id == 0;
}

void free_source(void *source) {
    Source *self = source;
    g_array_unref(self->errors);
    if (self->skipped) g_array_unref(self->skipped);
    if (self->line_starts) g_array_unref(self->line_starts);
    g_free(self);
}

// A warning that is an error by default, such as a wrong pointer type, leaves the tree whole.
static bool is_damaging(CXDiagnostic diagnostic) {
    if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error) return false;
    CXString option = clang_getDiagnosticOption(diagnostic, NULL);
    const char *text = clang_getCString(option);
    bool is_warning = text && text[0];
    clang_disposeString(option);
    return !is_warning;
}

static void note_error(Unit *unit, CXDiagnostic diagnostic) {
    CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    if (clang_Location_isInSystemHeader(location)) return;
    CXFile file = NULL;
    SourceError error = {0};
    clang_getExpansionLocation(location, &file, NULL, NULL, &error.offset);
    if (!file) return;
    error.message = keep_string(unit->scratch, clang_getDiagnosticSpelling(diagnostic));
    g_array_append_val(source_of(unit, file)->errors, error);
}

static int compare_errors(const void *left, const void *right) {
    const SourceError *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

void collect_errors(Unit *unit) {
    CXDiagnosticSet set = clang_getDiagnosticSetFromTU(unit->tu);
    unsigned count = clang_getNumDiagnosticsInSet(set);
    for (unsigned i = 0; i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(set, i);
        if (is_damaging(diagnostic)) note_error(unit, diagnostic);
        clang_disposeDiagnostic(diagnostic);
    }
    clang_disposeDiagnosticSet(set);
    for (guint i = 0; i < unit->sources->len; i++)
        g_array_sort(((Source *)unit->sources->pdata[i])->errors, compare_errors);
}

const SourceError *first_error(const Source *source, uint32_t begin, uint32_t end) {
    if (!source) return NULL;
    const SourceError *errors = (const SourceError *)(void *)source->errors->data;
    guint low = 0, high = source->errors->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (errors[middle].offset < begin)
            low = middle + 1;
        else
            high = middle;
    }
    return low < source->errors->len && errors[low].offset < end ? &errors[low] : NULL;
}

static Range range_at(Unit *unit, CXSourceLocation location) {
    CXFile file = NULL;
    Range range = {0};
    clang_getFileLocation(location, &file, &range.span.line, &range.span.column, &range.begin);
    if (!file) return (Range){0};
    range.source = source_of(unit, file);
    range.begin = range.end = MIN(range.begin, range.source->size);
    range.span.file = range.source->id;
    range.span.end_line = range.span.line;
    range.span.end_column = range.span.column;
    return range;
}

static void extend_over_name(Range *range) {
    const Source *source = range->source;
    for (; range->end < source->size && is_name_character(source->text[range->end]); range->end++)
        range->span.end_column++;
}

static Range one_token(Range range) {
    if (!range.source) return range;
    extend_over_name(&range);
    if (range.end == range.begin && range.end < range.source->size) {
        range.end++;
        range.span.end_column++;
    }
    return range;
}

Range cursor_token_range(Unit *unit, CXCursor cursor) {
    return one_token(range_at(unit, clang_getCursorLocation(cursor)));
}

Range cursor_range(Unit *unit, CXCursor cursor) {
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Range range = range_at(unit, clang_getRangeStart(extent));
    Range last = range_at(unit, clang_getRangeEnd(extent));
    // A macro may put its arguments in any order.
    if (!range.source || last.source != range.source || last.begin <= range.begin) return one_token(range);
    range.end = last.end;
    range.span.end_line = last.span.line;
    range.span.end_column = last.span.column;
    // What ends in a macro that is another's argument is said to end where that macro starts.
    if (!strchr(";}", range.source->text[range.end - 1])) extend_over_name(&range);
    return range;
}

static Range expansion_at(Unit *unit, CXSourceLocation location) {
    CXFile file = NULL;
    Range range = {0};
    clang_getExpansionLocation(location, &file, NULL, NULL, &range.begin);
    if (!file) return (Range){0};
    range.source = source_of(unit, file);
    range.begin = range.end = MIN(range.begin, range.source->size);
    return range;
}

Range cursor_outer_start(Unit *unit, CXCursor cursor) {
    if (clang_isStatement(cursor.kind)) return expansion_at(unit, clang_getCursorLocation(cursor));
    return expansion_at(unit, clang_getRangeStart(clang_getCursorExtent(cursor)));
}

Range cursor_outer_range(Unit *unit, CXCursor cursor) {
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Range range = expansion_at(unit, clang_getRangeStart(extent));
    Range last = expansion_at(unit, clang_getRangeEnd(extent));
    if (!range.source || last.source != range.source) return range;
    unsigned written_end = 0;
    clang_getFileLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &written_end);
    uint32_t end = written_end == last.end ? last.end : macro_use_end(unit, range.source, last.end);
    range.end = MAX(range.begin, end);
    return range;
}

static GArray *find_line_starts(const Source *source) {
    GArray *starts = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t at = 0; at <= source->size; at++) {
        char before = (char)(at ? source->text[at - 1] : '\n');
        bool is_inside_crlf = before == '\r' && at < source->size && source->text[at] == '\n';
        if ((before == '\n' || before == '\r') && !is_inside_crlf) g_array_append_val(starts, at);
    }
    return starts;
}

static void locate(Source *source, uint32_t offset, uint32_t *line, uint32_t *column) {
    if (!source->line_starts) source->line_starts = find_line_starts(source);
    guint low = 0, high = source->line_starts->len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        if (g_array_index(source->line_starts, uint32_t, middle) <= offset)
            low = middle;
        else
            high = middle;
    }
    *line = low + 1;
    *column = offset - g_array_index(source->line_starts, uint32_t, low) + 1;
}

Range text_range(Source *source, uint32_t begin, uint32_t end) {
    Range range = {source, begin, MAX(begin, end), {.file = source->id}};
    locate(source, range.begin, &range.span.line, &range.span.column);
    locate(source, range.end, &range.span.end_line, &range.span.end_column);
    return range;
}

static int compare_stretches(const void *left, const void *right) {
    const Stretch *a = left, *b = right;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

static GArray *find_skipped(const Unit *unit, const Source *source) {
    GArray *skipped = g_array_new(false, false, sizeof(Stretch));
    CXSourceRangeList *list = clang_getSkippedRanges(unit->tu, source->file);
    for (unsigned i = 0; i < list->count; i++) {
        Stretch stretch = {0};
        clang_getFileLocation(clang_getRangeStart(list->ranges[i]), NULL, NULL, NULL, &stretch.begin);
        clang_getFileLocation(clang_getRangeEnd(list->ranges[i]), NULL, NULL, NULL, &stretch.end);
        g_array_append_val(skipped, stretch);
    }
    clang_disposeSourceRangeList(list);
    g_array_sort(skipped, compare_stretches);
    return skipped;
}

Reader source_reader(Unit *unit, Source *source, uint32_t begin, uint32_t end) {
    if (!source) return (Reader){.text = ""};
    if (!source->skipped) source->skipped = find_skipped(unit, source);
    end = MIN(end, source->size);
    const Stretch *skipped = (const Stretch *)(void *)source->skipped->data;
    return (Reader){source->text, MIN(begin, end), end, skipped, source->skipped->len, false};
}

Reader spelling_reader(Unit *unit, CXCursor cursor) {
    CXFile file = NULL;
    unsigned offset = 0;
    clang_getSpellingLocation(clang_getRangeStart(clang_getCursorExtent(cursor)), &file, NULL, NULL, &offset);
    return source_reader(unit, file ? source_of(unit, file) : NULL, offset, UINT32_MAX);
}

uint32_t macro_use_end(Unit *unit, Source *source, uint32_t offset) {
    Reader reader = source_reader(unit, source, offset, UINT32_MAX);
    reader_next(&reader);
    while (reader_accept(&reader, "(")) reader_skip_group(&reader);
    return reader.at;
}

void add_gap(Unit *unit, GapKind kind, IrSpan span, const char *subject, const char *cause) {
    const char *path = g_array_index(unit->files, const char *, span.file);
    Gap gap = {kind,
               {path, span.line, span.column, span.end_line, span.end_column},
               arena_strdup(unit->arena, subject),
               arena_strdup(unit->arena, cause)};
    g_array_append_val(unit->gaps, gap);
}
