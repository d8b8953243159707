#include "project/branches.h"

#include "frontend/tokens.h"

typedef struct {
    const SourceFile *file;
    Branches branches;
    Branch *open;
    MacroKnowledge constants; // the macros that the file has surely defined as numbers
    size_t counted;           // how far lines have been counted
    uint32_t line;
} Reader;

static uint32_t line_at(Reader *reader, size_t offset) {
    size_t length;
    const char *text = g_bytes_get_data(reader->file->text, &length);
    uint32_t line = reader->line;
    for (const char *at = text + reader->counted; at < text + offset; at++)
        if (*at <= '\r') line += is_line_break(at, text + length);
    reader->counted = offset;
    return reader->line = line;
}

static void open_branch(Reader *reader, const OutlineItem *item) {
    Branch *earlier = item->kind == OUTLINE_IF ? NULL : reader->open;
    Branch *branch = &reader->branches.items[reader->branches.count++];
    *branch = (Branch){.condition = item->text,
                       .outer = earlier ? earlier->outer : reader->open,
                       .earlier = earlier,
                       .line = line_at(reader, item->offset),
                       .end_line = UINT32_MAX,
                       .fixed = item->text ? condition_truth(item->text, &reader->constants) : TRUTH_YES};
    if (earlier) earlier->end_line = branch->line;
    reader->open = branch;
}

static void close_branch(Reader *reader, const OutlineItem *item) {
    reader->open->end_line = line_at(reader, item->offset);
    reader->open = (Branch *)reader->open->outer;
}

// `#ifndef X`, `#define X 0` at the top of a file looks like a guard, but only gives a default.
static void note_macro(Reader *reader, const OutlineItem *item) {
    const Branch *open = reader->open;
    bool is_sure = !open || (open == reader->branches.items && reader->file->outline.has_guard &&
                             !g_str_has_suffix(open->condition, item->text));
    if (is_sure && item->value)
        g_hash_table_insert(reader->constants.given, (char *)item->text, (char *)item->value);
    else
        g_hash_table_remove(reader->constants.given, item->text);
}

Branches branches_read(Arena *arena, const SourceFile *file) {
    const Outline *outline = &file->outline;
    size_t count = 0;
    for (size_t i = 0; i < outline->count; i++) count += outline->items[i].kind <= OUTLINE_ELSE;
    g_autoptr(GHashTable) constants = g_hash_table_new(g_str_hash, g_str_equal);
    Branches empty = {ARENA_ARRAY(arena, Branch, count), 0, outline,
                      ARENA_ARRAY(arena, const Branch *, outline->count)};
    Reader reader = {.file = file, .branches = empty, .constants.given = constants, .line = 1};
    for (size_t i = 0; i < outline->count; i++) {
        const OutlineItem *item = &outline->items[i];
        if (item->kind <= OUTLINE_ELSE) open_branch(&reader, item);
        if (item->kind == OUTLINE_ENDIF && reader.open) close_branch(&reader, item);
        if (item->kind == OUTLINE_DEFINE || item->kind == OUTLINE_UNDEFINE) note_macro(&reader, item);
        reader.branches.after[i] = reader.open;
    }
    return reader.branches;
}

const Branch *branch_at(const Branches *branches, size_t offset) {
    size_t low = 0, high = branches->outline->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (branches->outline->items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? branches->after[low - 1] : NULL;
}

static Truth own_truth(const Branch *branch, const MacroKnowledge *macros) {
    return branch->fixed == TRUTH_MAYBE ? condition_truth(branch->condition, macros) : branch->fixed;
}

Truth branch_truth(const Branch *branch, const MacroKnowledge *macros) {
    Truth truth = TRUTH_YES;
    for (; branch && truth != TRUTH_NO; branch = branch->outer) {
        Truth own = own_truth(branch, macros);
        truth = MIN(truth, own);
        for (const Branch *earlier = branch->earlier; earlier; earlier = earlier->earlier) {
            Truth passed = TRUTH_YES - own_truth(earlier, macros);
            truth = MIN(truth, passed);
        }
    }
    return truth;
}
