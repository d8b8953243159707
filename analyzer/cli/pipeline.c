// The stages in order: sources -> IR -> analysis -> findings -> report.
#include "cli/pipeline.h"

#include "cli/context.h"
#include "cli/project_request.h"
#include "cli/screening.h"
#include "cli/terminal.h"
#include "confirm/confirm.h"
#include "frontend/language.h"
#include "frontend/tokens.h"
#include "rules/rules.h"

#include <stdlib.h>
#include <string.h>

// The registry is in order of precedence. Here each rule joins the end of its group.
GPtrArray *all_rules(void) {
    GPtrArray *rules = g_ptr_array_new();
    for (size_t i = 0; i <= rules_count(); i++) {
        const RuleInfo *rule = i < rules_count() ? rules_at(i) : runtime_leak_rule();
        int place = -1;
        for (guint k = 0; k < rules->len; k++)
            if (strcmp(((const RuleInfo *)rules->pdata[k])->group, rule->group) == 0) place = (int)k + 1;
        g_ptr_array_insert(rules, place, (RuleInfo *)rule);
    }
    return rules;
}

// The list ends in NULL, and borrows its strings. `first` may be NULL.
static GPtrArray *joined(const char *const *first, char *const *second) {
    GPtrArray *list = g_ptr_array_new();
    for (; first && *first; first++) g_ptr_array_add(list, (char *)*first);
    for (; second && *second; second++) g_ptr_array_add(list, *second);
    g_ptr_array_add(list, NULL);
    return list;
}

// `--select` starts afresh, and `--ignore` adds to the settings.
static bool choose_rules(Run *run, const Options *options, GError **error) {
    g_autoptr(GPtrArray) rules = all_rules();
    g_autoptr(GPtrArray) select = joined(options->select ? NULL : run->config->select, options->select);
    g_autoptr(GPtrArray) ignore = joined(options->select ? NULL : run->config->ignore, options->ignore);
    run->selection =
        selection_new((const RuleInfo *const *)rules->pdata, rules->len, (const char *const *)select->pdata,
                      (const char *const *)ignore->pdata, error);
    return run->selection != NULL;
}

static bool load_models(Run *run, const Options *options, GError **error) {
    run->models = model_set_new();
    g_autoptr(GPtrArray) models = joined(run->config->models, options->models);
    for (char **model = (char **)models->pdata; *model; model++)
        if (!model_set_add(run->models, *model, error)) return false;
    return true;
}

static bool load_project(Run *run, const Options *options, Progress *progress, GError **error) {
    ProjectRequest request = project_request(run, options, progress);
    run->project = project_load(&request, error);
    return run->project != NULL;
}

// What concerns an excluded file, or one that is only context, is left out as its findings are.
static void list_not_followed(Run *run) {
    const GArray *all = analysis_not_followed(run->analysis);
    NotFollowed *shown = ARENA_ARRAY(run->arena, NotFollowed, all->len);
    size_t count = 0;
    for (guint i = 0; i < all->len; i++) {
        const NotFollowed *entry = &g_array_index(all, NotFollowed, i);
        if (context_shows_file(run, entry->where.path) && !config_excludes(run->config, entry->where.path))
            shown[count++] = *entry;
    }
    run->report.not_followed = shown;
    run->report.buffers_not_followed = count;
}

static void judge(Run *run) {
    const GPtrArray *units = run->project->units;
    run->analysis = analysis_run((IrUnit *const *)units->pdata, units->len, run->models);
    run->findings = rules_judge(run->analysis, run->arena);
    findings_sort(run->findings);
    screening_apply(run);

    size_t gap_count;
    const Gap *gaps = analysis_gaps(run->analysis, &gap_count);
    g_array_append_vals(run->gaps, gaps, (guint)gap_count);

    run->report.findings = (const Finding *)run->findings->data;
    run->report.finding_count = run->findings->len;
    run->report.buffers_followed = analysis_followed_count(run->analysis);
    list_not_followed(run);
}

static void complete_report(Run *run) {
    const GPtrArray *units = run->project->units;
    for (guint i = 0; i < units->len; i++) {
        const IrUnit *unit = units->pdata[i];
        g_array_append_vals(run->gaps, unit->gaps, unit->gap_count);
    }
    g_array_append_vals(run->gaps, run->project->gaps->data, run->project->gaps->len);
    context_narrow_gaps(run);
    run->report.gaps = (const Gap *)run->gaps->data;
    run->report.gap_count = run->gaps->len;
    run->report.rules = selection_rules(run->selection, &run->report.rule_count);
    run->report.root = run->project->root;
    run->report.file_count = units->len;
}

Run *pipeline_run(const Options *options, GError **error) {
    g_autoptr(Run) run = g_new0(Run, 1);
    run->arena = arena_new();
    run->gaps = g_array_new(false, false, sizeof(Gap));
    run->cache = options->no_cache ? NULL : cache_open(options->cache_folder, options->cache_mebibytes);
    Progress progress = progress_start();
    gint64 started = g_get_monotonic_time();
    if (!screening_load(run, options, error) || !choose_rules(run, options, error) ||
        !load_models(run, options, error) || !load_project(run, options, &progress, error))
        return NULL;
    gint64 parsed = g_get_monotonic_time();
    if (!options->dump_ir || options->dump_summaries) judge(run);
    run->lists_all = options->notes || run->config->notes;
    complete_report(run);
    progress_erase(&progress);
    if (options->timings)
        print_timings(&run->project->work, parsed - started, g_get_monotonic_time() - parsed);
    return g_steal_pointer(&run);
}

void run_free(Run *run) {
    if (!run) return;
    if (run->findings) g_array_unref(run->findings);
    if (run->unscreened) g_array_unref(run->unscreened);
    if (run->analysis) analysis_free(run->analysis);
    if (run->models) model_set_free(run->models);
    if (run->selection) selection_free(run->selection);
    project_free(run->project);
    cache_close(run->cache);
    baseline_free(run->baseline);
    suppressions_free(run->suppressions);
    config_free(run->config);
    g_array_unref(run->gaps);
    arena_free(run->arena);
    g_free(run);
}

void run_print_notices(const Run *run) {
    print_relocation(run->project);
    print_assumptions(run->project);
    report_print_notices(&run->report, stderr);
    report_print_not_followed(&run->report, run->lists_all, stderr);
    context_print_notice(run);
    screening_print_notices(run);
}

static bool was_read(const Project *project, const char *path) {
    for (guint i = 0; i < project->units->len; i++) {
        const IrUnit *unit = project->units->pdata[i];
        for (IrId file = 0; file < unit->file_count; file++)
            if (strcmp(unit->files[file], path) == 0) return true;
    }
    return false;
}

static bool is_same_file(const char *real, const char *path) {
    g_autofree char *other = path ? realpath(path, NULL) : NULL;
    return g_strcmp0(real, other) == 0;
}

// As `config.h.in` is, from which a missing `config.h` is made.
static bool is_source_template(const char *path) {
    const char *dot = strrchr(path, '.');
    g_autofree char *stem = dot ? g_strndup(path, (size_t)(dot - path)) : NULL;
    return stem && is_listed(dot, ".in .cmake .meson") && language_of_path(stem);
}

// The name may follow `@` or `--options-file=`, or be a word of its own.
static bool is_named_by_flags(const char *real, const char *const *flags, const char *folder) {
    for (; flags && *flags; flags++) {
        const char *mark = strpbrk(*flags, "@=");
        g_autofree char *path = g_canonicalize_filename(mark ? mark + 1 : *flags, folder);
        if (is_same_file(real, path)) return true;
    }
    return false;
}

// A source's suffix is refused too: in `-o *.c`, the first file is no input, and would be lost.
static const char *input_kind(const Run *run, const Options *options, const char *real) {
    if (language_of_path(real) || is_source_template(real) || was_read(run->project, real))
        return "a source file";
    if (g_str_has_suffix(real, ".rsp") ||
        is_named_by_flags(real, (const char *const *)options->flags, NULL) ||
        is_named_by_flags(real, run->config->flags, run->config->folder))
        return "a file that the compiler flags name";
    if (g_str_has_suffix(real, "/" CONFIG_NAME) || is_same_file(real, run->config->path))
        return "the settings";
    if (g_str_has_suffix(real, "/compile_commands.json") || is_same_file(real, options->database) ||
        is_same_file(real, run->config->database))
        return "the compile database";
    g_autoptr(GPtrArray) models = joined(run->config->models, options->models);
    for (char **model = (char **)models->pdata; *model; model++)
        if (is_same_file(real, *model)) return "a model";
    return is_same_file(real, run->baseline_path) ? "the baseline" : NULL;
}

bool run_may_write(const Run *run, const Options *options, const char *option, const char *path,
                   GError **error) {
    g_autofree char *real = path ? realpath(path, NULL) : NULL;
    const char *kind = real ? input_kind(run, options, real) : NULL;
    if (kind) g_set_error(error, CLI_ERROR, 0, "%s %s would overwrite %s", option, path, kind);
    return !kind;
}
