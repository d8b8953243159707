#include "cli/run.h"

#include "confirm/confirm.h"
#include "project/source.h"
#include "rules/rules.h"

#include <string.h>

static void free_subproject(void *data) {
    Subproject *subproject = data;
    if (subproject->models) model_set_free(subproject->models);
    selection_free(subproject->selection);
    project_free(subproject->project);
    g_array_unref(subproject->sources);
    g_ptr_array_unref(subproject->linked);
    g_ptr_array_unref(subproject->baselines);
    g_free(subproject->root);
    g_free(subproject);
}

Run *run_new(const Options *options) {
    Run *run = g_new(Run, 1);
    g_autoptr(GPtrArray) rules = all_rules();
    *run = (Run){
        .options = options,
        .progress = progress_start(!options->quiet),
        .subprojects = g_ptr_array_new_with_free_func(free_subproject),
        .owners = g_hash_table_new(g_str_hash, g_str_equal),
        .configs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)config_free),
        .exclusions = g_ptr_array_new_with_free_func((GDestroyNotify)config_free),
        .baselines = g_ptr_array_new_with_free_func((GDestroyNotify)baseline_free),
        .suppressions = suppressions_new(rules),
        .cache = options->no_cache ? NULL : cache_open(options->cache_folder, options->cache_mebibytes),
        .units = g_ptr_array_new(),
        .charsets = g_hash_table_new(g_str_hash, g_str_equal),
        .arena = arena_new(),
        .gaps = g_array_new(false, false, sizeof(Gap)),
        .not_followed = g_array_new(false, false, sizeof(NotFollowed)),
        .unscreened = g_array_new(false, false, sizeof(Finding)),
        .findings = g_array_new(false, false, sizeof(Finding)),
        .hidden = g_array_new(false, false, sizeof(Finding)),
    };
    return run;
}

// An analysis may use the units of any subproject, so the analyses go first.
void run_free(Run *run) {
    if (!run) return;
    for (guint i = 0; i < run->subprojects->len; i++)
        analysis_free(((Subproject *)run->subprojects->pdata[i])->analysis);
    GPtrArray *lists[] = {run->subprojects, run->exclusions, run->baselines, run->units};
    GArray *arrays[] = {run->gaps, run->not_followed, run->unscreened, run->findings, run->hidden};
    GHashTable *tables[] = {run->owners, run->configs, run->charsets};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_ptr_array_unref(lists[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) g_hash_table_unref(tables[i]);
    if (run->focus) g_hash_table_unref(run->focus);
    g_strfreev(run->inputs);
    cache_close(run->cache);
    suppressions_free(run->suppressions);
    arena_free(run->arena);
    g_free(run);
}

Subproject *run_add_subproject(Run *run, const Config *config, const char *root) {
    Subproject *subproject = g_new(Subproject, 1);
    *subproject = (Subproject){.config = config,
                               .root = g_strdup(root),
                               .sources = g_array_new(false, false, sizeof(Source)),
                               .linked = g_ptr_array_new(),
                               .baselines = g_ptr_array_new()};
    g_ptr_array_add(run->subprojects, subproject);
    return subproject;
}

Subproject *run_subproject_of(const Run *run, const char *path) {
    if (!path || run->subprojects->len == 1) return run_top(run);
    Subproject *nearest = g_hash_table_lookup(run->owners, path);
    if (nearest) return nearest;
    for (guint i = 0; i < run->subprojects->len; i++) {
        Subproject *subproject = run->subprojects->pdata[i];
        if (path_is_within(path, subproject->root) &&
            (!nearest || strlen(subproject->root) > strlen(nearest->root)))
            nearest = subproject;
    }
    return nearest ? nearest : run_top(run);
}

// A folder stays excluded even if it has settings of its own, unless the run starts there.
bool run_settings_exclude(const Run *run, const char *path) {
    const Subproject *top = run_top(run);
    const Config *config = run_subproject_of(run, path)->config;
    if (config_excludes(config, path)) return true;
    for (config = config->outer; config && path_is_within(config->folder, top->root); config = config->outer)
        if (config_excludes(config, path)) return true;
    return config_excludes(top->config, path);
}

bool run_options_exclude(const Run *run, const char *path) {
    for (guint i = 0; i < run->exclusions->len; i++)
        if (config_excludes(run->exclusions->pdata[i], path)) return true;
    return false;
}

bool run_excludes(const Run *run, const char *path) {
    return run_options_exclude(run, path) || run_settings_exclude(run, path);
}

// The registry is in order of precedence. Here each rule joins the end of its group.
GPtrArray *all_rules(void) {
    GPtrArray *rules = g_ptr_array_new();
    for (size_t i = 0; i < rules_count() + RUNTIME_RULE_COUNT; i++) {
        const RuleInfo *rule =
            i < rules_count() ? rules_at(i) : runtime_rule((RuntimeRule)(i - rules_count()));
        int place = -1;
        for (guint k = 0; k < rules->len; k++)
            if (strcmp(((const RuleInfo *)rules->pdata[k])->group, rule->group) == 0) place = (int)k + 1;
        g_ptr_array_insert(rules, place, (RuleInfo *)rule);
    }
    return rules;
}
