// Comments and the baseline see the findings of every rule, so that `--select` does not make them look stale.
#include "cli/screening.h"

#include "cli/baselines.h"
#include "cli/context.h"
#include "cli/terminal.h"
#include "report/formats.h"

static GHashTable *analysed_files(const Run *run) {
    GHashTable *paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run->units->len; i++) {
        const IrUnit *unit = run->units->pdata[i];
        for (IrId file = 0; file < unit->file_count; file++)
            if (!g_hash_table_contains(paths, unit->files[file]) && !run_excludes(run, unit->files[file]))
                g_hash_table_add(paths, (char *)unit->files[file]);
    }
    return paths;
}

static bool settings_keep(const Run *run, Finding *finding) {
    const char *path = finding->where.path;
    return config_keeps(run_subproject_of(run, path)->config, finding) && !run_excludes(run, path);
}

static bool is_selected(const Run *run, const Finding *finding) {
    return selection_has(run_subproject_of(run, finding->where.path)->selection, finding->rule);
}

bool screening_keeps(Finding *finding, void *context) {
    Run *run = context;
    if (finding->where.line &&
        (suppressions_reason(run->suppressions, finding) || !settings_keep(run, finding)))
        return false;
    return is_selected(run, finding);
}

static void apply_comments_and_settings(Run *run) {
    suppressions_set_sources(run->suppressions, run->charsets, run->options->unsaved);
    g_autoptr(GHashTable) files = analysed_files(run);
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(files, NULL);
    for (const char **path = paths; *path; path++) suppressions_read(run->suppressions, *path);
    for (guint i = 0; i < run->unscreened->len; i++) {
        Finding finding = g_array_index(run->unscreened, Finding, i);
        finding.suppression = suppressions_reason(run->suppressions, &finding);
        if (settings_keep(run, &finding)) g_array_append_val(run->findings, finding);
    }
}

static void set_hidden_aside(Run *run) {
    Report *report = &run->report;
    report->suppressed_count = report->known_count = 0;
    g_array_set_size(run->hidden, 0);
    guint kept = 0;
    for (guint i = 0; i < run->findings->len; i++) {
        Finding finding = g_array_index(run->findings, Finding, i);
        report->suppressed_count += finding.suppression != NULL;
        report->known_count += finding.is_known;
        if (!is_selected(run, &finding)) continue;
        if (finding.suppression || finding.is_known)
            g_array_append_val(run->hidden, finding);
        else
            g_array_index(run->findings, Finding, kept++) = finding;
    }
    g_array_set_size(run->findings, kept);
}

void screening_apply(Run *run) {
    g_array_set_size(run->unscreened, 0);
    g_array_append_vals(run->unscreened, run->findings->data, run->findings->len);
    g_array_set_size(run->findings, 0);
    apply_comments_and_settings(run);
    baselines_match(run);
    set_hidden_aside(run);
    context_narrow_findings(run);
    run->report.findings = (const Finding *)run->findings->data;
    run->report.finding_count = run->findings->len;
    run->report.hidden = (const Finding *)run->hidden->data;
    run->report.hidden_count = run->hidden->len;
}

// Where some code was left out, a finding's absence shows nothing.
static GHashTable *whole_files(const Run *run) {
    GHashTable *paths = analysed_files(run);
    for (size_t i = 0; i < run->report.gap_count; i++)
        if (run->report.gaps[i].where.path) g_hash_table_remove(paths, run->report.gaps[i].where.path);
    return paths;
}

void screening_print_notice(const Run *run) {
    g_autofree char *here = resolved_folder(NULL);
    g_autoptr(GHashTable) whole = whole_files(run);
    g_autoptr(GArray) comments = suppressions_idle(run->suppressions);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < comments->len; i++) {
        const IdleComment *comment = &g_array_index(comments, IdleComment, i);
        if (!context_shows_file(run, comment->where.path)) continue;
        if (comment->is_unused && !g_hash_table_contains(whole, comment->where.path)) continue;
        g_autofree char *place = location_for_display(comment->where, here);
        g_ptr_array_add(lines, g_strdup_printf("%s: %s", place, comment->message));
    }
    print_notice("some suppression comments suppress nothing", lines, G_MAXUINT,
                 "correct them, or remove them if this run covered the whole project");
}
