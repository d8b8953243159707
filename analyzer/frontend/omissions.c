// Names the headers that were not found, and records the branches that were not taken.
#include "frontend/omissions.h"

#include "base/gap.h"
#include "frontend/errors.h"
#include "frontend/lower/tree/top_level.h"
#include "frontend/toolchain.h"

#include <string.h>

void add_missing_headers(Arena *arena, const GArray *errors, GArray *gaps) {
    for (guint i = 0; i < errors->len; i++) {
        const ParseError *error = &g_array_index(errors, ParseError, i);
        if (!error->missing_header) continue;
        Gap gap = {GAP_MISSING_HEADER, location_at(arena, error->location),
                   arena_strdup(arena, error->missing_header), NULL};
        g_array_append_val(gaps, gap);
    }
}

static bool is_in_function(const IrUnit *unit, Location where) {
    for (IrId i = 0; i < unit->function_count; i++) {
        const IrFunction *function = &unit->functions[i];
        if (function->role != IR_INITIALIZER && function->span.line <= where.line &&
            where.line <= function->end.line &&
            strcmp(ir_location(unit, function->span).path, where.path) == 0)
            return true;
    }
    return false;
}

void add_outer_errors(const IrUnit *unit, const GArray *errors, GArray *gaps) {
    enum { MAX_ERRORS = 20 };
    for (guint i = 0; i < MIN(errors->len, MAX_ERRORS); i++) {
        const ParseError *error = &g_array_index(errors, ParseError, i);
        Location where = location_at(unit->arena, error->location);
        if (!where.path || g_str_has_prefix(where.path, BUNDLED_FOLDER) || is_in_function(unit, where))
            continue;
        g_array_append_vals(gaps,
                            &(Gap){GAP_LOST_CODE, where, NULL, arena_strdup(unit->arena, error->message)}, 1);
    }
}

typedef struct {
    Arena *arena;
    GArray *gaps;
} GapList;

static void note_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    static const char folder[] = BUNDLED_FOLDER "/libraries/";
    const GapList *list = data;
    CXString name = clang_getFileName(file);
    const char *path = clang_getCString(name);
    if (depth && g_str_has_prefix(path, folder) && !clang_Location_isInSystemHeader(stack[0])) {
        Gap gap = {GAP_MISSING_HEADER, location_at(list->arena, stack[0]),
                   arena_strdup(list->arena, path + strlen(folder)), NULL};
        g_array_append_val(list->gaps, gap);
    }
    clang_disposeString(name);
}

void add_substituted_headers(Arena *arena, CXTranslationUnit tu, GArray *gaps) {
    visit_inclusions(tu, note_inclusion, &(GapList){arena, gaps});
}

typedef struct {
    Arena *arena;
    CXTranslationUnit tu;
    GArray *places;    // of Location
    GHashTable *paths; // from a CXFile to its real path, which takes a system call for each folder
} PlaceList;

static void note_own_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    const PlaceList *list = data;
    if (depth && clang_Location_isInSystemHeader(stack[0])) return;
    Location whole = {.path = g_hash_table_lookup(list->paths, file)};
    if (!whole.path) whole.path = own_file_path(list->arena, list->tu, file);
    g_hash_table_insert(list->paths, file, (char *)whole.path);
    if (whole.path) g_array_append_val(list->places, whole);
}

static void note_skipped(const PlaceList *list, CXSourceRange range) {
    if (clang_Location_isInSystemHeader(clang_getRangeStart(range))) return;
    CXFile file = NULL;
    Location lines = {0};
    clang_getExpansionLocation(clang_getRangeStart(range), &file, &lines.line, &lines.column, NULL);
    lines.path = g_hash_table_lookup(list->paths, file);
    if (!lines.path) lines = location_at(list->arena, clang_getRangeStart(range));
    clang_getFileLocation(clang_getRangeEnd(range), NULL, &lines.end_line, &lines.end_column, NULL);
    if (lines.path) g_array_append_val(list->places, lines);
}

static int compare_places(const void *left, const void *right) {
    const Location *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

// Sorted, since a shared opening changes the order in which headers are read.
static Location *take_places(const PlaceList *list, uint32_t *count) {
    g_array_sort(list->places, compare_places);
    *count = list->places->len;
    Location *places = *count ? arena_copy(list->arena, list->places->data, *count * sizeof *places) : NULL;
    g_array_set_size(list->places, 0);
    return places;
}

void record_skipped_lines(IrUnit *unit, CXTranslationUnit tu) {
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(Location));
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    PlaceList list = {unit->arena, tu, places, paths};
    visit_inclusions(tu, note_own_file, &list);
    unit->inclusions = take_places(&list, &unit->inclusion_count);
    CXSourceRangeList *ranges = clang_getAllSkippedRanges(tu);
    for (unsigned i = 0; i < ranges->count; i++) note_skipped(&list, ranges->ranges[i]);
    clang_disposeSourceRangeList(ranges);
    unit->skipped = take_places(&list, &unit->skipped_count);
}
