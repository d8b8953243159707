// Defines the macros that GPU code sits behind, one at a time and the most rewarding first. A macro is left
// alone if it swaps GPU code for other GPU code, leads to an `#error`, mixes in a second GPU API, or needs a
// header that is missing for the sake of a small extra.
//
// Whoever gave one macro has chosen a configuration, and gets another only if an `#error` demands it.
#include "project/assumptions.h"

#include "frontend/tokens.h"
#include "project/features.h"

#include <string.h>

enum { MAX_ROUNDS = 12, MAX_CANDIDATES = 24 };
// A macro that adds less than one part in this many of the GPU code switches on an extra, not the GPU build.
enum { PARTS_FOR_AN_EXTRA = 8 };

typedef struct {
    Reach *reach;
    bool is_configured;
    Tally before;
    GHashTable *defined; // by the files, before any trial
} Round;

typedef struct {
    const char *names; // joined by spaces
    size_t weight;
} Candidate;

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
    return strcmp(a->names, b->names);
}

static GArray *rank_candidates(GHashTable *hiders) {
    GArray *candidates = g_array_new(false, false, sizeof(Candidate));
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, hiders);
    for (void *names, *weight; g_hash_table_iter_next(&entries, &names, &weight);)
        g_array_append_vals(candidates, &(Candidate){names, GPOINTER_TO_SIZE(weight)}, 1);
    g_array_sort(candidates, compare_candidates);
    return g_array_set_size(candidates, MIN(candidates->len, MAX_CANDIDATES));
}

// Appends those of the names that nothing defined before to `added`.
static void define_all(const Round *round, const char *names, GPtrArray *added) {
    Reach *reach = round->reach;
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++) {
        if (g_hash_table_contains(reach->macros.given, *name) || g_hash_table_contains(round->defined, *name))
            continue;
        char *kept = (char *)arena_strdup(reach->arena, *name);
        g_hash_table_insert(reach->macros.given, kept, "1");
        g_ptr_array_add(added, kept);
    }
}

// Higher is better, and 0 is not worth having. Any CUDA beats any other API, and one macro beats several.
static size_t merit(const Round *round, const Tally *after, bool is_single) {
    const Tally *before = &round->before;
    size_t cuda = after->new_gpu_code[GPU_CUDA], other = after->new_gpu_code[GPU_OTHER];
    bool had_code = before->gpu_code[GPU_CUDA] || before->gpu_code[GPU_OTHER];
    if (after->errors < before->errors && !other && !after->lost_gpu_code) return cuda + ((size_t)1 << 30);
    if (round->is_configured || cuda + other <= 2 * after->lost_gpu_code || after->errors > before->errors)
        return 0;
    bool is_extra =
        PARTS_FOR_AN_EXTRA * (cuda + other) < before->gpu_code[GPU_CUDA] + before->gpu_code[GPU_OTHER];
    if (is_extra && after->missing_headers > before->missing_headers) return 0;
    if (other ? before->gpu_code[GPU_CUDA] > 0 : !before->gpu_code[GPU_CUDA] && had_code) return 0;
    return cuda + other + ((size_t)is_single << 28) + ((size_t)!other << 29);
}

static size_t try_candidate(const Round *round, const char *names) {
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    define_all(round, names, added);
    if (!added->len) return 0;
    Tally after = reach_try(round->reach);
    for (guint i = 0; i < added->len; i++) g_hash_table_remove(round->reach->macros.given, added->pdata[i]);
    return merit(round, &after, added->len == 1);
}

static bool assume_best(Reach *reach, bool is_configured, GPtrArray *chosen) {
    g_autoptr(GHashTable) hiders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Tally before = reach_keep(reach, hiders);
    if (is_configured && !before.errors) return false;
    // The trials refill the set of macros that the files define.
    g_autoptr(GHashTable) defined = reach->macros.defined;
    reach->macros.defined = g_hash_table_new(g_str_hash, g_str_equal);
    Round round = {reach, is_configured, before, defined};
    g_autoptr(GArray) candidates = rank_candidates(hiders);
    const char *best = NULL;
    for (size_t i = 0, best_merit = 0; i < candidates->len; i++) {
        const char *names = g_array_index(candidates, Candidate, i).names;
        size_t found = try_candidate(&round, names);
        if (found <= best_merit) continue;
        best = names;
        best_merit = found;
    }
    if (best) define_all(&round, best, chosen);
    return best != NULL;
}

void assume_options(Reach *reach, LifetimeCalls calls, GPtrArray *chosen) {
    bool is_configured = false;
    for (const char *const *flag = reach->flags; *flag; flag++)
        is_configured |= has_listed_prefix(*flag, "-D -U");
    for (int round = 0; round < MAX_ROUNDS; round++)
        if (!assume_best(reach, is_configured, chosen)) break;
    if (!is_configured) assume_features(reach, calls, chosen);
}
