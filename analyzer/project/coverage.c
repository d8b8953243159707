// A branch is unread if it was skipped as often as its file was entered, by this source or by any other.
#include "project/coverage.h"

#include "frontend/charset.h"

static void free_covered(void *covered) { g_ptr_array_unref(((CoveredFile *)covered)->readers); }

static CoveredFile *cover(Coverage *coverage, SourceFiles *files, const char *path) {
    CoveredFile *covered = g_hash_table_lookup(coverage->by_path, path);
    const char *failure;
    const SourceFile *file = covered ? NULL : source_files_read(files, path, &failure);
    if (!file) return covered;
    covered = ARENA_NEW(coverage->arena, CoveredFile);
    *covered = (CoveredFile){
        .file = file, .branches = branches_read(coverage->arena, file), .readers = g_ptr_array_new()};
    covered->skips = ARENA_ARRAY(coverage->arena, unsigned, covered->branches.count);
    g_hash_table_insert(coverage->by_path, (char *)path, covered);
    g_ptr_array_add(coverage->files, covered);
    return covered;
}

static gboolean are_built_alike(const void *left, const void *right) {
    const Source *a = left, *b = right;
    return a == b || (a->flags == b->flags && !a->builds->next && !b->builds->next);
}

static size_t first_branch_from(const Branches *branches, uint32_t line) {
    size_t low = 0, high = branches->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (branches->items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void count_skips(CoveredFile *covered, Location lines) {
    const Branches *branches = &covered->branches;
    for (size_t i = first_branch_from(branches, lines.line);
         i < branches->count && branches->items[i].line < lines.end_line; i++)
        covered->skips[i] += branches->items[i].end_line <= lines.end_line;
}

static void add_source(Coverage *coverage, SourceFiles *files, const Source *source) {
    const IrUnit *unit = source->unit;
    files->charset = charset_of_flags(source->flags);
    for (uint32_t i = 0; i < unit->inclusion_count; i++) {
        CoveredFile *covered = cover(coverage, files, unit->inclusions[i].path);
        if (!covered) continue;
        covered->inclusions++;
        if (!g_ptr_array_find_with_equal_func(covered->readers, source, are_built_alike, NULL))
            g_ptr_array_add(covered->readers, (Source *)source);
    }
    for (uint32_t i = 0; i < unit->skipped_count; i++) {
        CoveredFile *covered = g_hash_table_lookup(coverage->by_path, unit->skipped[i].path);
        if (covered) count_skips(covered, unit->skipped[i]);
    }
}

static void mark_unread(CoveredFile *covered) {
    for (size_t i = 0; i < covered->branches.count; i++) {
        Branch *branch = &covered->branches.items[i];
        branch->is_unread = covered->skips[i] >= covered->inclusions;
        covered->has_unread_branch |= branch->is_unread;
    }
}

Coverage coverage_measure(SourceFiles *files, const GArray *sources) {
    Coverage coverage = {arena_new(), g_ptr_array_new_with_free_func(free_covered),
                         g_hash_table_new(g_str_hash, g_str_equal)};
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        if (source->unit && !source->failure) add_source(&coverage, files, source);
    }
    for (guint i = 0; i < coverage.files->len; i++) mark_unread(coverage.files->pdata[i]);
    return coverage;
}

void coverage_clear(Coverage *coverage) {
    g_ptr_array_unref(coverage->files);
    g_hash_table_unref(coverage->by_path);
    arena_free(coverage->arena);
}
