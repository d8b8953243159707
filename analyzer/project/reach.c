// A rough preprocessor over outlines. It visits each file once for all the sources, and does not follow the
// order of definitions: a macro that any reached line defines may or may not be defined, everywhere. So it
// reaches all that the parser will, and some more.
#include "project/reach.h"

#include "frontend/tokens.h"
#include "project/macro_tables.h"

#include <string.h>

enum { MAX_INCLUDE_DEPTH = 200 };

// An open `#if`.
typedef struct {
    const OutlineItem *opening, *branch;
    Truth truth; // of this branch
    Truth taken; // whether this or an earlier branch is
    bool is_reached;
} Conditional;

typedef struct {
    Reach *reach;
    Tally tally;
    bool keeps;
    GHashTable *hiders;
    int depth;
} Walk;

static void walk_file(Walk *walk, SourceFile *file);

Reach *reach_new(Arena *arena, IncludeFinder *finder, const char *const *flags, bool may_guess) {
    Reach *reach = ARENA_NEW(arena, Reach);
    *reach = (Reach){arena,
                     finder,
                     flags,
                     may_guess,
                     g_ptr_array_new(),
                     {macros_of_flags(arena, flags), g_hash_table_new(g_str_hash, g_str_equal),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)},
                     g_hash_table_new(NULL, NULL),
                     0};
    return reach;
}

void reach_free(Reach *reach) {
    g_ptr_array_unref(reach->roots);
    g_hash_table_unref(reach->macros.given);
    g_hash_table_unref(reach->macros.defined);
    g_hash_table_unref(reach->macros.options);
    g_hash_table_unref(reach->files);
}

void reach_add_forced_headers(Reach *reach, SourceFiles *files) {
    for (const char *const *flag = reach->flags; *flag; flag++) {
        if (!has_listed_prefix(*flag, "-include -imacros")) continue;
        SourceFile *file = source_files_include(files, *flag + strlen("-include"));
        if (file) g_ptr_array_add(reach->roots, file);
    }
}

ReachedFile *reach_file(Reach *reach, SourceFile *file) {
    ReachedFile *reached = g_hash_table_lookup(reach->files, file);
    if (reached) return reached;
    reached = ARENA_NEW(reach->arena, ReachedFile);
    *reached = (ReachedFile){file, ARENA_ARRAY(reach->arena, ItemState, file->outline.count + 1), 0};
    g_hash_table_insert(reach->files, file, reached);
    return reached;
}

// The first entry of `open` stands for the file itself.
static void enter_branch(const Walk *walk, GArray *open, const OutlineItem *item) {
    if (item->kind == OUTLINE_IF) g_array_append_vals(open, &(Conditional){.opening = item}, 1);
    Conditional *conditional = &g_array_index(open, Conditional, open->len - 1);
    Truth own = item->kind == OUTLINE_ELSE ? TRUTH_YES : condition_truth(item->text, &walk->reach->macros);
    conditional->branch = item;
    conditional->truth = MIN(own, TRUTH_YES - conditional->taken);
    conditional->taken = MAX(conditional->taken, own);
    conditional->is_reached = conditional->truth != TRUTH_NO && conditional[-1].is_reached;
}

static void count_hider(GHashTable *hiders, const char *options, size_t weight) {
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(hiders, options));
    g_hash_table_insert(hiders, g_strdup(options), GSIZE_TO_POINTER(count + weight));
}

// An option may also hide GPU code at one remove, by including a header or by defining another option.
static void note_hidden(const Walk *walk, const GArray *open, const OutlineItem *item) {
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    for (guint i = 1; i < open->len; i++) {
        const Conditional *conditional = &g_array_index(open, Conditional, i);
        bool is_else = conditional->branch->kind == OUTLINE_ELSE;
        if (conditional->truth == TRUTH_NO)
            condition_options(walk->reach->arena,
                              (is_else ? conditional->opening : conditional->branch)->text, is_else, options);
    }
    size_t weight = item->kind == OUTLINE_GPU_CODE;
    for (guint i = 0; i < options->len; i++)
        if (weight || has_listed_part(options->pdata[i], "GPU CU HIP ROCM OPENCL NCCL"))
            count_hider(walk->hiders, options->pdata[i], weight);
    if (options->len < 2 || !weight) return;
    g_ptr_array_add(options, NULL);
    g_autofree char *together = g_strjoinv(" ", (char **)options->pdata);
    count_hider(walk->hiders, together, weight);
}

// An `#error` that is reached asks for an option: one that an earlier branch tests, or that its own lacks.
static void note_error(const Walk *walk, const Conditional *conditional) {
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    int depth = 0;
    for (const OutlineItem *item = conditional->opening; item && item <= conditional->branch; item++) {
        depth += (item->kind == OUTLINE_IF) - (item->kind == OUTLINE_ENDIF);
        if (depth == 1 && item->kind <= OUTLINE_ELIF)
            condition_options(walk->reach->arena, item->text, item == conditional->branch, options);
    }
    for (guint i = 0; i < options->len; i++)
        if (has_listed_part(options->pdata[i], "GPU CUDA DEVICE"))
            count_hider(walk->hiders, options->pdata[i], G_MAXINT);
}

static void follow_include(Walk *walk, const SourceFile *from, const OutlineItem *item, ItemState *state) {
    Reach *reach = walk->reach;
    if (!state->is_resolved)
        state->inclusion = include_find(reach->finder, from, item, reach->flags, reach->may_guess);
    state->is_resolved = true;
    if (!state->inclusion.file || walk->depth >= MAX_INCLUDE_DEPTH) return;
    walk->depth++;
    walk_file(walk, state->inclusion.file);
    walk->depth--;
}

static void reach_item(Walk *walk, const SourceFile *file, const OutlineItem *item, ItemState *state,
                       bool is_sure) {
    if (item->kind == OUTLINE_INCLUDE) follow_include(walk, file, item, state);
    if (item->kind == OUTLINE_DEFINE) g_hash_table_add(walk->reach->macros.defined, (char *)item->text);
    walk->tally.gpu_code[item->api]++;
    walk->tally.new_gpu_code[item->api] += !state->was_reached;
    walk->tally.missing_headers += is_sure && state->inclusion.is_missing;
    walk->tally.errors += is_sure && item->kind == OUTLINE_ERROR;
}

static void walk_item(Walk *walk, const SourceFile *file, const GArray *open, const OutlineItem *item,
                      ItemState *state) {
    const Conditional *innermost = &g_array_index(open, Conditional, open->len - 1);
    // What stands directly inside an include guard is as sure as the file.
    bool is_sure = innermost->truth == TRUTH_YES ||
                   (innermost->branch == file->outline.items && file->outline.has_guard);
    state->is_reached = innermost->is_reached;
    if (state->is_reached)
        reach_item(walk, file, item, state, is_sure);
    else if (walk->hiders)
        note_hidden(walk, open, item);
    if (walk->hiders && state->is_reached && is_sure && item->kind == OUTLINE_ERROR)
        note_error(walk, innermost);
    walk->tally.lost_gpu_code += item->api && state->was_reached && !state->is_reached;
    if (walk->keeps) state->was_reached = state->is_reached;
}

static void walk_file(Walk *walk, SourceFile *file) {
    ReachedFile *reached = reach_file(walk->reach, file);
    if (reached->visit == walk->reach->visit) return;
    reached->visit = walk->reach->visit;
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(Conditional));
    g_array_append_vals(open, &(Conditional){.truth = TRUTH_YES, .is_reached = true}, 1);
    for (size_t i = 0; i < file->outline.count; i++) {
        const OutlineItem *item = &file->outline.items[i];
        if (item->kind <= OUTLINE_ELSE)
            enter_branch(walk, open, item);
        else if (item->kind == OUTLINE_ENDIF)
            g_array_set_size(open, open->len - 1);
        else
            walk_item(walk, file, open, item, &reached->states[i]);
    }
}

static Tally walk_roots(Walk walk) {
    walk.reach->visit++;
    for (guint i = 0; i < walk.reach->roots->len; i++) walk_file(&walk, walk.reach->roots->pdata[i]);
    return walk.tally;
}

// Each definition that is reached can only bring more lines in, so this settles.
Tally reach_try(Reach *reach) {
    enum { MAX_PASSES = 8 };
    g_hash_table_remove_all(reach->macros.defined);
    for (int pass = 1;; pass++) {
        guint known = g_hash_table_size(reach->macros.defined);
        Tally tally = walk_roots((Walk){.reach = reach});
        if (known == g_hash_table_size(reach->macros.defined) || pass == MAX_PASSES) return tally;
    }
}

Tally reach_keep(Reach *reach, GHashTable *hiders) {
    reach_try(reach);
    return walk_roots((Walk){.reach = reach, .keeps = true, .hiders = hiders});
}
