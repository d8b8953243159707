// Names the headers that were not found, and the GPU code in branches that were not taken. A file whose GPU
// code is all behind `#ifdef GPU` parses with no error, and would otherwise pass for clean.
//
// Code for another platform, another version of a library or another GPU API is not mentioned, and neither is
// `#if 0`: no flag would bring it into this build.
#include "frontend/omissions.h"

#include "base/gap.h"
#include "frontend/errors.h"
#include "frontend/outline.h"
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
    clang_getInclusions(tu, note_inclusion, &(GapList){arena, gaps});
}

typedef struct {
    Arena *scratch;
    const char *const *flags;
    Outline outline; // of the whole file
    size_t start, end;
} SkippedRange;

// Whether the user has defined or undefined a macro on purpose.
static bool is_in_flags(const char *const *flags, const char *macro) {
    size_t length = strlen(macro);
    for (; *flags; flags++)
        if ((g_str_has_prefix(*flags, "-D") || g_str_has_prefix(*flags, "-U")) &&
            strncmp(*flags + 2, macro, length) == 0 && strchr("=", (*flags)[2 + length]))
            return true;
    return false;
}

static const char *unset_option(const SkippedRange *range, const char *condition, bool negated) {
    if (strpbrk(condition, "<>")) return NULL;
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    condition_options(range->scratch, condition, negated, options);
    for (guint i = 0; i < options->len; i++)
        if (!is_in_flags(range->flags, options->pdata[i])) return options->pdata[i];
    return NULL;
}

// The directive that opens the branch around an item, or the branch before an `#else`. NULL at the top level.
static const OutlineItem *branch_before(const Outline *outline, const OutlineItem *item) {
    for (int depth = 0; item-- > outline->items;) {
        if (depth == 0 && item->kind <= OUTLINE_ELSE) return item;
        depth += (item->kind == OUTLINE_ENDIF) - (item->kind == OUTLINE_IF);
    }
    return NULL;
}

static const OutlineItem *opening_of(const Outline *outline, const OutlineItem *branch) {
    while (branch && branch->kind != OUTLINE_IF) branch = branch_before(outline, branch);
    return branch;
}

// Whether a branch on the way down to the code rules it out for good, as `#if 0` and `#ifdef _WIN32` do.
static bool is_dead(const SkippedRange *range, const OutlineItem *branch) {
    if (branch->kind == OUTLINE_ELSE) return false;
    const char *name = branch->text + (g_str_has_prefix(branch->text, "defined ") ? strlen("defined ") : 0);
    return branch->offset >= range->start && (strcmp(name, "0") == 0 || macro_is_foreign(name));
}

// `#ifndef X`, `#define X`: a file that is meant to be read twice. Something follows, since a branch does.
static bool is_guard(const OutlineItem *opening) {
    return opening[1].kind == OUTLINE_DEFINE && g_str_has_suffix(opening->text, opening[1].text);
}

// The option that kept one piece of GPU code out, or NULL.
static const char *hiding_option(const SkippedRange *range, const OutlineItem *code) {
    const Outline *outline = &range->outline;
    const OutlineItem *branch = branch_before(outline, code), *opening = opening_of(outline, branch);
    while (opening && opening->offset > range->start) {
        if (is_dead(range, branch)) return NULL;
        branch = branch_before(outline, opening);
        opening = opening_of(outline, branch);
    }
    if (!opening) return NULL;
    if (branch->kind == OUTLINE_ELSE)
        return is_guard(opening) ? NULL : unset_option(range, opening->text, true);
    // Where the range starts after the opening, an earlier branch was taken in place of this one.
    return opening->offset == range->start ? unset_option(range, branch->text, false) : NULL;
}

static GpuApi main_api(const Outline *outline) {
    GpuApi api = GPU_NONE;
    for (size_t i = 0; i < outline->count; i++) api = MAX(api, outline->items[i].api);
    return api;
}

static const char *option_of_range(const SkippedRange *range) {
    enum { MAX_TRIES = 16 };
    GpuApi api = main_api(&range->outline);
    const char *option = NULL;
    for (size_t i = 0, tries = 0; !option && i < range->outline.count && tries < MAX_TRIES; i++) {
        const OutlineItem *item = &range->outline.items[i];
        if (item->api != api || item->offset < range->start || item->offset >= range->end) continue;
        option = hiding_option(range, item);
        tries++;
    }
    return option;
}

void add_skipped_code(Arena *arena, CXTranslationUnit tu, const char *const *flags, GArray *gaps) {
    CXSourceRangeList *ranges = clang_getAllSkippedRanges(tu);
    SkippedRange range = {.scratch = arena_new(), .flags = flags};
    const char *outlined = NULL;
    for (unsigned i = 0; i < ranges->count; i++) {
        CXSourceLocation first = clang_getRangeStart(ranges->ranges[i]);
        if (clang_Location_isInSystemHeader(first)) continue;
        CXFile file;
        unsigned start, end;
        clang_getFileLocation(first, &file, NULL, NULL, &start);
        clang_getFileLocation(clang_getRangeEnd(ranges->ranges[i]), NULL, NULL, NULL, &end);
        size_t length = 0;
        const char *text = file ? clang_getFileContents(tu, file, &length) : NULL;
        if (!text || start >= end || end > length) continue;
        if (!outline_read(range.scratch, text + start, end - start).has_gpu_code) continue;
        if (text != outlined) range.outline = outline_read(range.scratch, outlined = text, length);
        range.start = start;
        range.end = end;
        const char *option = option_of_range(&range);
        if (!option) continue;
        Gap gap = {GAP_SKIPPED_CODE, location_at(arena, first), arena_strdup(arena, option), NULL};
        g_array_append_val(gaps, gap);
    }
    arena_free(range.scratch);
    clang_disposeSourceRangeList(ranges);
}
