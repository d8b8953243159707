// Comments and the baseline see the findings of every rule, so that `--select` does not make them look stale.
#include "cli/screening.h"

#include "cli/context.h"
#include "cli/terminal.h"
#include "project/settings_files.h"
#include "report/formats.h"

enum { SHOWN_LINES = 10 };

static char *nearest_config(const Options *options) {
    g_autofree char *here = resolved_folder(NULL);
    g_autofree char *path =
        settings_file_find((const char *const *)options->inputs, (const char *const *)options->context);
    return path ? path_for_display(path, here) : NULL;
}

static bool load_baseline(Run *run, const Options *options, GError **error) {
    g_autofree char *here = resolved_folder(NULL);
    g_autofree char *configured =
        run->config->baseline ? path_for_display(run->config->baseline, here) : NULL;
    const char *path = options->baseline ? options->baseline : configured;
    if (!path || options->no_baseline) return true;
    run->baseline_path = arena_strdup(run->arena, path);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) return (run->baseline = baseline_load(path, error)) != NULL;
    g_set_error(error, CLI_ERROR, 0, "the baseline %s does not exist; `--write-baseline %s` makes it", path,
                path);
    return false;
}

bool screening_load(Run *run, const Options *options, GError **error) {
    g_autoptr(GPtrArray) rules = all_rules();
    g_autofree char *nearest = options->isolated ? NULL : nearest_config(options);
    run->config = config_load(options->config ? options->config : nearest, rules, error);
    run->suppressions = suppressions_new(rules);
    return run->config && load_baseline(run, options, error);
}

static GHashTable *analysed_files(const Run *run) {
    GHashTable *paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run->project->units->len; i++) {
        const IrUnit *unit = run->project->units->pdata[i];
        for (IrId file = 0; file < unit->file_count; file++)
            if (!config_excludes(run->config, unit->files[file]))
                g_hash_table_add(paths, (char *)unit->files[file]);
    }
    return paths;
}

bool screening_keeps(Finding *finding, void *context) {
    Run *run = context;
    g_autoptr(GArray) alone = g_array_append_vals(g_array_new(false, false, sizeof(Finding)), finding, 1);
    if (finding->where.line) {
        suppressions_read(run->suppressions, finding->where.path);
        suppressions_apply(run->suppressions, alone);
        config_apply(run->config, alone);
    }
    selection_apply(run->selection, alone);
    if (alone->len) *finding = g_array_index(alone, Finding, 0);
    return alone->len > 0;
}

void screening_apply(Run *run) {
    if (run->unscreened) g_array_unref(run->unscreened);
    run->unscreened = g_array_copy(run->findings);
    suppressions_set_charsets(run->suppressions, run->project->charsets);
    g_autoptr(GHashTable) files = analysed_files(run);
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(files, NULL);
    for (const char **path = paths; *path; path++) suppressions_read(run->suppressions, *path);
    run->report.suppressed_count = suppressions_apply(run->suppressions, run->findings);
    config_apply(run->config, run->findings);
    if (run->baseline)
        run->report.known_count = baseline_apply(run->baseline, run->findings, run->project->root);
    selection_apply(run->selection, run->findings);
    context_narrow_findings(run);
}

// ---- Notices

static void print_excluded(const Run *run, const char *here) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < run->project->excluded->len; i++)
        g_ptr_array_add(lines, path_for_display(run->project->excluded->pdata[i], here));
    print_notice("the settings exclude files that were named, so they were not analysed", lines, SHOWN_LINES,
                 "change `exclude` in " CONFIG_NAME ", or pass `--isolated`");
}

// Where some code was left out, a finding's absence shows nothing.
static GHashTable *whole_files(const Run *run) {
    GHashTable *paths = analysed_files(run);
    for (size_t i = 0; i < run->report.gap_count; i++)
        if (run->report.gaps[i].where.path) g_hash_table_remove(paths, run->report.gaps[i].where.path);
    return paths;
}

static void print_idle_comments(const Run *run, GHashTable *whole, const char *here) {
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

static void print_stale_entries(const Run *run, GHashTable *whole) {
    size_t count = 0;
    const BaselineEntry *entries = run->baseline ? baseline_entries(run->baseline, &count) : NULL;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++) {
        const BaselineEntry *entry = &entries[i];
        g_autofree char *path = baseline_entry_path(entry, run->project->root);
        if (entry->is_matched || !context_shows_file(run, path) ||
            (!g_hash_table_contains(whole, path) && g_file_test(path, G_FILE_TEST_EXISTS)))
            continue;
        g_ptr_array_add(lines,
                        g_strdup_printf("%s:%u: %s of `%s` in `%s` (%s)", run->baseline_path, entry->line,
                                        entry->rule, entry->buffer, entry->function, entry->file));
    }
    g_autofree char *headline = g_strdup_printf("%u baseline %s stale: the finding is gone", lines->len,
                                                lines->len == 1 ? "entry is" : "entries are");
    print_notice(headline, lines, SHOWN_LINES,
                 "if this run covered the whole project, delete those lines or use `--write-baseline` again");
}

void screening_print_notices(const Run *run) {
    g_autofree char *here = resolved_folder(NULL);
    print_excluded(run, here);
    if (!run->analysis) return;
    g_autoptr(GHashTable) whole = whole_files(run);
    print_idle_comments(run, whole, here);
    print_stale_entries(run, whole);
}
