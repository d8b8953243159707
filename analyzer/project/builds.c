// The files of a run are linked into one program, and one file's GPU build does not fit another's CPU build.
// So the builds that differ from their rivals by the same macros are scored together, by the GPU code they
// reach.
#include "project/builds.h"

#include "frontend/tokens.h"
#include "project/reach.h"

typedef struct {
    SourceFiles *files;
    IncludeFinder *finder;
    GHashTable *reaches; // from a list of flags to its Reach
    GHashTable *scores;  // from a signature to a number
} Chooser;

static bool is_in_all(const Build *builds, const char *flag) {
    for (; builds; builds = builds->next)
        if (!g_strv_contains(builds->flags, flag)) return false;
    return true;
}

// The flags that tell a build from its rivals. Those for folders and headers vary from file to file.
static char *signature_of(const Source *source, const Build *build) {
    GString *signature = g_string_new(NULL);
    for (const char *const *flag = build->flags; *flag; flag++)
        if (!has_listed_prefix(*flag, "-I -i") && !is_in_all(source->builds, *flag))
            g_string_append_printf(signature, "%s\n", *flag);
    return g_string_free(signature, false);
}

// CUDA counts for more than another API, as it does among assumed macros.
static size_t gpu_code_of(const Chooser *chooser, const Source *source, const Build *build) {
    Reach *reach = g_hash_table_lookup(chooser->reaches, build->flags);
    if (!reach) {
        reach = reach_new(chooser->files->arena, chooser->finder, build->flags, false);
        g_hash_table_insert(chooser->reaches, (void *)build->flags, reach);
    }
    g_ptr_array_set_size(reach->roots, 0);
    g_ptr_array_add(reach->roots, g_hash_table_lookup(chooser->files->by_path, source->path));
    reach_add_forced_headers(reach, chooser->files);
    Tally tally = reach_try(reach);
    return (2 * tally.gpu_code[GPU_CUDA]) + tally.gpu_code[GPU_OTHER];
}

static size_t score_of(const Chooser *chooser, const char *signature) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(chooser->scores, signature));
}

// A build scores what it reaches beyond the least of its rivals, since any signature may be the empty one.
static void score_builds(const Chooser *chooser, Source *source) {
    g_autoptr(GArray) amounts = g_array_new(false, false, sizeof(size_t));
    size_t least = SIZE_MAX, index = 0;
    for (const Build *build = source->builds; build; build = build->next) {
        size_t amount = gpu_code_of(chooser, source, build);
        g_array_append_val(amounts, amount);
        least = MIN(least, amount);
    }
    for (const Build *build = source->builds; build; build = build->next) {
        char *signature = signature_of(source, build);
        size_t score = score_of(chooser, signature) + g_array_index(amounts, size_t, index++) - least;
        g_hash_table_insert(chooser->scores, signature, GSIZE_TO_POINTER(score));
    }
}

// Of equals, the first.
static void take_best(const Chooser *chooser, Source *source) {
    size_t best = 0;
    for (const Build *build = source->builds; build; build = build->next) {
        g_autofree char *signature = signature_of(source, build);
        if (score_of(chooser, signature) <= best) continue;
        best = score_of(chooser, signature);
        source->flags = build->flags;
        source->language = build->language;
    }
}

static void for_each_contested(const Chooser *chooser, GArray *sources,
                               void (*visit)(const Chooser *, Source *)) {
    for (guint i = 0; i < sources->len; i++) {
        Source *source = &g_array_index(sources, Source, i);
        if (!source->failure && source->builds && source->builds->next) visit(chooser, source);
    }
}

void choose_builds(SourceFiles *files, IncludeFinder *finder, GArray *sources) {
    g_autoptr(GHashTable) reaches = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)reach_free);
    g_autoptr(GHashTable) scores = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Chooser chooser = {files, finder, reaches, scores};
    for_each_contested(&chooser, sources, score_builds);
    for_each_contested(&chooser, sources, take_best);
}
