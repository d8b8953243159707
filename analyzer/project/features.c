// Nearly every function of a trainer comes down to an allocation, so such a call is weaker evidence than a
// GPU call is. An option is defined for it only if it is named like a feature, and costs nothing: no
// `#error`, no missing header, and no code that was reached without it.
#include "project/features.h"

#include "project/wrappers.h"

enum { MAX_FEATURES = 24 };

typedef struct {
    const SourceFile *file;
    Branches branches;
} Text;

static bool is_feature(const char *option) {
    return has_listed_part(option, "USE_ WITH_ HAVE_ HAS_ ENABLE GPU CUDA ACCEL") &&
           !has_listed_part(option, "NO_ DISABLE WITHOUT TEST CPU");
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(((const Text *)left)->file->path, ((const Text *)right)->file->path);
}

static GArray *reached_texts(Reach *reach) {
    GArray *texts = g_array_new(false, false, sizeof(Text));
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, reach->files);
    for (void *file, *reached; g_hash_table_iter_next(&entries, &file, &reached);)
        if (((const ReachedFile *)reached)->visit == reach->visit)
            g_array_append_vals(texts, &(Text){file, branches_read(reach->arena, file)}, 1);
    g_array_sort(texts, compare_texts);
    return texts;
}

// Appends the features that the branch, which is not taken, asks for.
static void add_features(Reach *reach, const Branch *branch, GPtrArray *features) {
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    if (branch->condition) condition_options(reach->arena, branch->condition, false, options);
    for (guint i = 0; i < options->len && features->len < MAX_FEATURES; i++) {
        char *option = options->pdata[i];
        if (is_feature(option) && !g_hash_table_contains(reach->macros.given, option) &&
            !g_hash_table_contains(reach->macros.defined, option) &&
            !g_ptr_array_find_with_equal_func(features, option, g_str_equal, NULL))
            g_ptr_array_add(features, option);
    }
}

static bool has_unused_feature(Reach *reach, const GArray *texts) {
    g_autoptr(GPtrArray) features = g_ptr_array_new();
    for (guint i = 0; i < texts->len && !features->len; i++) {
        const Branches *branches = &g_array_index(texts, Text, i).branches;
        for (size_t k = 0; k < branches->count; k++) add_features(reach, &branches->items[k], features);
    }
    return features->len > 0;
}

// The branches that have a call of a wrapper directly in them.
static GPtrArray *wrapper_branches(Reach *reach, GArray *texts, LifetimeCalls calls) {
    g_autoptr(Wrappers) wrappers = wrappers_new(calls);
    for (guint i = 0; i < texts->len; i++) {
        Text *text = &g_array_index(texts, Text, i);
        wrappers_add(wrappers, source_file_mentions(text->file), &text->branches);
    }
    wrappers_link(wrappers);
    GPtrArray *found = g_ptr_array_new();
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < texts->len; i++) {
        Text *text = &g_array_index(texts, Text, i);
        const GArray *mentions = source_file_mentions(text->file);
        for (guint k = 0; k < mentions->len; k++) {
            const Mention *mention = &g_array_index(mentions, Mention, k);
            const Branch *branch =
                mention->kind == MENTION_USE ? branch_at(&text->branches, mention->offset) : NULL;
            if (!branch || g_hash_table_contains(known, branch) ||
                !wrappers_include(wrappers, mention, &reach->macros))
                continue;
            g_hash_table_add(known, (void *)branch);
            g_ptr_array_add(found, (void *)branch);
        }
    }
    return found;
}

static bool is_taken(const Reach *reach, const Branch *branch) {
    return branch_truth(branch, &reach->macros) != TRUTH_NO;
}

// What is reached with the features so far.
typedef struct {
    Tally tally;
    bool *is_taken; // by branch with a call
} Standing;

static void take_stock(Reach *reach, const GPtrArray *calls, Standing *standing) {
    standing->tally = reach_keep(reach, NULL);
    for (guint i = 0; i < calls->len; i++) standing->is_taken[i] = is_taken(reach, calls->pdata[i]);
}

static bool try_feature(Reach *reach, const GPtrArray *calls, const Standing *standing, char *feature) {
    Tally before = standing->tally;
    g_hash_table_insert(reach->macros.given, feature, "1");
    Tally after = reach_try(reach);
    bool gains = false, loses = after.lost_gpu_code || after.errors > before.errors ||
                                after.missing_headers > before.missing_headers ||
                                (after.new_gpu_code[GPU_OTHER] && before.gpu_code[GPU_CUDA]);
    for (guint i = 0; i < calls->len; i++) {
        bool is_taken_now = is_taken(reach, calls->pdata[i]);
        gains |= is_taken_now && !standing->is_taken[i];
        loses |= !is_taken_now && standing->is_taken[i];
    }
    if (!gains || loses) g_hash_table_remove(reach->macros.given, feature);
    return gains && !loses;
}

void assume_features(Reach *reach, LifetimeCalls calls, GPtrArray *chosen) {
    reach_keep(reach, NULL);
    g_autoptr(GArray) texts = reached_texts(reach);
    if (!has_unused_feature(reach, texts)) return;
    g_autoptr(GPtrArray) branches = wrapper_branches(reach, texts, calls);
    g_autoptr(GPtrArray) features = g_ptr_array_new();
    for (guint i = 0; i < branches->len; i++)
        for (const Branch *branch = branches->pdata[i]; branch && !is_taken(reach, branch);
             branch = branch->outer)
            add_features(reach, branch, features);
    g_autofree bool *are_taken = g_new(bool, branches->len);
    Standing standing = {.is_taken = are_taken};
    take_stock(reach, branches, &standing);
    for (guint i = 0; i < features->len; i++) {
        if (!try_feature(reach, branches, &standing, features->pdata[i])) continue;
        g_ptr_array_add(chosen, features->pdata[i]);
        take_stock(reach, branches, &standing);
    }
}
