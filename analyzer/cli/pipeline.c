// The stages in order: sources -> IR -> analysis -> findings -> report.
#include "cli/pipeline.h"

#include "cli/baselines.h"
#include "cli/context.h"
#include "cli/linkage.h"
#include "cli/loading.h"
#include "cli/screening.h"
#include "cli/subprojects.h"
#include "cli/terminal.h"
#include "report/words.h"
#include "rules/rules.h"

static bool load(Run *run, GError **error) {
    if (!subprojects_find(run, error) || !baselines_load(run, error)) return false;
    Subproject **first = (Subproject **)run->subprojects->pdata, **end = first + run->subprojects->len;
    for (Subproject **each = first; each < end; each++) {
        if (!load_rules(run, *each, error) || !load_models(run, *each, error)) return false;
        run->shows_notes |= run->options->notes || (*each)->config->notes;
    }
    for (Subproject **each = first; each < end; each++)
        if (!load_sources(run, *each, error)) return false;
    context_find_focus(run);
    return true;
}

// ---- Analysis

// An analysis covers the subprojects that are linked with one, but speaks only for that one's files.
static void take_results(Run *run, const Subproject *subproject) {
    const Analysis *analysis = subproject->analysis;
    g_autoptr(GArray) findings = rules_judge(analysis, run->options->unsaved, run->arena);
    for (const Finding *each = (Finding *)findings->data; each < (Finding *)findings->data + findings->len;
         each++)
        if (run_subproject_of(run, each->where.path) == subproject)
            g_array_append_vals(run->findings, each, 1);

    size_t gap_count;
    const Gap *gaps = analysis_gaps(analysis, &gap_count);
    for (size_t i = 0; i < gap_count; i++)
        if (run_subproject_of(run, gaps[i].where.path) == subproject) g_array_append_val(run->gaps, gaps[i]);

    const GArray *lost = analysis_not_followed(analysis);
    for (guint i = 0; i < lost->len; i++) {
        const NotFollowed *entry = &g_array_index(lost, NotFollowed, i);
        if (run_subproject_of(run, entry->where.path) == subproject)
            g_array_append_vals(run->not_followed, entry, 1);
    }
    const GPtrArray *followed = analysis_followed(analysis);
    for (guint i = 0; i < followed->len; i++)
        run->report.buffers_followed += run_subproject_of(run, followed->pdata[i]) == subproject;
}

static int compare_files(const void *a, const void *b) {
    return g_strcmp0(((const NotFollowed *)a)->where.path, ((const NotFollowed *)b)->where.path);
}

static void judge(Run *run) {
    AnalysisMeans means = {run->cache, run->options->limits.workers, progress_listener(&run->progress),
                           false};
    linkage_find(run);
    for (guint i = 0; i < run->subprojects->len; i++) {
        Subproject *subproject = run->subprojects->pdata[i];
        g_autoptr(GPtrArray) units = linkage_units(subproject);
        subproject->analysis =
            analysis_run((IrUnit *const *)units->pdata, units->len, subproject->models, means);
        take_results(run, subproject);
    }
    g_array_sort(run->not_followed, compare_files); // stable
    findings_sort(run->findings);
    screening_apply(run);
}

// ---- The report

static bool is_included(const Run *run, const char *path) {
    for (guint i = 0; i < run->units->len; i++) {
        const IrUnit *unit = run->units->pdata[i];
        for (uint32_t k = 0; k < unit->inclusion_count; k++)
            if (g_str_equal(unit->inclusions[k].path, path)) return true;
    }
    return false;
}

// A header that its own subproject passed over may have been read by another.
static bool shows_gap(const Run *run, const Gap *gap) {
    if (!gap->where.path || gap->kind == GAP_UNUSED_INPUT) return true;
    if (gap->kind == GAP_SKIPPED_FILE && run->subprojects->len > 1 && is_included(run, gap->where.path))
        return false;
    return context_shows_file(run, gap->where.path);
}

static void list_gaps(Run *run) {
    Gap *shown = ARENA_ARRAY(run->arena, Gap, run->gaps->len);
    for (guint i = 0; i < run->gaps->len; i++)
        if (shows_gap(run, &g_array_index(run->gaps, Gap, i)))
            shown[run->report.gap_count++] = g_array_index(run->gaps, Gap, i);
    run->report.gaps = shown;
}

// What concerns an excluded file, or one that is only context, is left out as its findings are.
static void list_not_followed(Run *run) {
    NotFollowed *shown = ARENA_ARRAY(run->arena, NotFollowed, run->not_followed->len);
    for (guint i = 0; i < run->not_followed->len; i++) {
        const NotFollowed *entry = &g_array_index(run->not_followed, NotFollowed, i);
        if (context_shows_file(run, entry->where.path) && !run_excludes(run, entry->where.path))
            shown[run->report.buffers_not_followed++] = *entry;
    }
    run->report.not_followed = shown;
}

static void list_rules(Run *run) {
    g_autoptr(GPtrArray) rules = all_rules();
    const RuleInfo **chosen = ARENA_ARRAY(run->arena, const RuleInfo *, rules->len);
    for (guint i = 0; i < rules->len; i++) {
        bool is_chosen = false;
        for (guint k = 0; k < run->subprojects->len; k++)
            is_chosen |=
                selection_has(((Subproject *)run->subprojects->pdata[k])->selection, rules->pdata[i]);
        if (is_chosen) chosen[run->report.rule_count++] = rules->pdata[i];
    }
    run->report.rules = chosen;
}

// A CI job that has no Git gets its files as an archive, and says where it put them.
static char *repository_of(const char *root) {
    char *repository = folder_repository(root);
    const char *variables[] = {"GITHUB_WORKSPACE", "CI_PROJECT_DIR"};
    for (size_t i = 0; !repository && i < G_N_ELEMENTS(variables); i++) {
        const char *given = g_getenv(variables[i]);
        g_autofree char *folder = given && *given ? resolved_folder(given) : NULL;
        if (folder && path_is_within(root, folder)) repository = g_steal_pointer(&folder);
    }
    return repository;
}

static void complete_report(Run *run) {
    list_gaps(run);
    list_not_followed(run);
    list_rules(run);
    g_autofree char *repository = repository_of(run_top(run)->root);
    run->report.root = run_top(run)->root;
    run->report.repository = arena_strdup(run->arena, repository);
    run->report.file_count = run->units->len;
    run->report.lists_hidden = run->options->show_suppressed;
}

static ProjectWork work_done(const Run *run) {
    ProjectWork all = {0};
    for (guint i = 0; i < run->subprojects->len; i++) {
        const ProjectWork *work = &((const Subproject *)run->subprojects->pdata[i])->project->work;
        all.parsed_files += work->parsed_files;
        all.cached_files += work->cached_files;
        all.built_headers += work->built_headers;
    }
    return all;
}

static AnalysisWork analysis_done(const Run *run) {
    AnalysisWork all = {0};
    for (guint i = 0; i < run->subprojects->len; i++) {
        const Analysis *analysis = ((const Subproject *)run->subprojects->pdata[i])->analysis;
        AnalysisWork work = analysis ? analysis_work(analysis) : (AnalysisWork){0};
        all.analysed += work.analysed;
        all.recalled += work.recalled;
    }
    return all;
}

Run *pipeline_run(const Options *options, GError **error) {
    g_autoptr(Run) run = run_new(options);
    gint64 started = g_get_monotonic_time();
    bool is_loaded = load(run, error);
    gint64 parsed = g_get_monotonic_time();
    if (is_loaded && (!options->dump_ir || options->dump_summaries)) judge(run);
    progress_erase(&run->progress);
    if (!is_loaded) return NULL;
    complete_report(run);
    ProjectWork work = work_done(run);
    AnalysisWork functions = analysis_done(run);
    if (run->cache && (work.parsed_files || work.built_headers || functions.analysed)) cache_trim(run->cache);
    if (options->timings) print_timings(&work, functions, parsed - started, g_get_monotonic_time() - parsed);
    return g_steal_pointer(&run);
}

static bool is_strict(const Run *run, const char *path) {
    return run->options->strict || run_subproject_of(run, path)->config->strict;
}

bool run_is_in_trouble(const Run *run) {
    const Report *report = &run->report;
    for (size_t i = 0; i < report->gap_count; i++)
        if (is_strict(run, report->gaps[i].where.path)) return true;
    for (size_t i = 0; i < report->buffers_not_followed; i++)
        if (reason_is_limit(report->not_followed[i].reason) &&
            is_strict(run, report->not_followed[i].where.path))
            return true;
    return report_has_failed_file(report);
}

// A quiet run still says why it fails.
void run_print_notices(const Run *run) {
    bool is_quiet = run->options->quiet;
    if (!is_quiet) loading_print_notices(run);
    if (!is_quiet || run_is_in_trouble(run)) {
        report_print_notices(&run->report, stderr);
        report_print_not_followed(&run->report, run->shows_notes, stderr);
    }
    if (!is_quiet) context_print_notice(run);
    if (!is_quiet) screening_print_notice(run);
    if (!is_quiet || baselines_fail(run)) baselines_print_notice(run);
}
