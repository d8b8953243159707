// A file has the baseline of its own settings, and then those of the settings above them, so that giving a
// folder settings does not bring its old findings back.
#include "cli/baselines.h"

#include "cli/overwriting.h"
#include "cli/terminal.h"
#include "policy/matching.h"
#include "report/formats.h"
#include "report/notices.h"

#include <string.h>
#include <sys/stat.h>

enum { SHOWN_ENTRIES = 10 };

static bool has_folder_around(char *const *named, const char *path) {
    for (; named && *named; named++) {
        g_autofree char *folder = g_file_test(*named, G_FILE_TEST_IS_DIR) ? resolved_folder(*named) : NULL;
        if (folder && path_is_within(path, folder)) return true;
    }
    return false;
}

bool run_covers(const Run *run, const char *path) {
    return !run->options->exclude &&
           (has_folder_around(run->inputs, path) || has_folder_around(run->options->context, path));
}

// ---- Loading

// A file that is not there yet is known by its folder and its name.
static char *real_name(const char *path) {
    if (g_file_test(path, G_FILE_TEST_EXISTS)) return resolved_folder(path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real = resolved_folder(folder);
    g_autofree char *name = g_path_get_basename(path);
    return g_build_filename(real, name, NULL);
}

static bool is_same_name(const char *a, const char *b) {
    g_autofree char *first = a ? real_name(a) : NULL;
    g_autofree char *second = b ? real_name(b) : NULL;
    return first && g_strcmp0(first, second) == 0;
}

Baseline *baselines_find(const Run *run, const char *path) {
    for (guint i = 0; i < run->baselines->len; i++)
        if (is_same_name(((Baseline *)run->baselines->pdata[i])->path, path)) return run->baselines->pdata[i];
    return NULL;
}

static bool has_text(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size > 0;
}

// A damaged file, as after a merge, is replaced only by a run that will find all that it held.
static Baseline *open_for_writing(const Run *run, const char *path, const char *root, GError **error) {
    if (!run_may_write_baseline(run, path, error)) return NULL;
    g_autoptr(GError) damage = NULL;
    Baseline *baseline = has_text(path) ? baseline_load(path, root, &damage) : baseline_new(path, root);
    if (!damage) return baseline;
    baseline = baseline_new(path, root);
    if (run_covers(run, baseline->root) && !run->options->context) return baseline;
    baseline_free(baseline);
    g_set_error(
        error, CLI_ERROR, 0,
        "%s. The baseline was not written, since the entries of other files would be lost: correct it, "
        "or name the whole project",
        damage->message);
    return NULL;
}

static Baseline *open_baseline(const Run *run, const char *path, const char *root, GError **error) {
    const Options *options = run->options;
    if (options->update_baseline || is_same_name(options->write_baseline, path))
        return open_for_writing(run, path, root, error);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) return baseline_load(path, root, error);
    if (options->write_baseline) return baseline_new(path, root);
    g_set_error(error, CLI_ERROR, 0, "the baseline %s does not exist; `--write-baseline %s` makes it", path,
                path);
    return NULL;
}

static bool add_baseline(Run *run, Subproject *subproject, const char *path, const char *root,
                         GError **error) {
    Baseline *baseline = baselines_find(run, path);
    if (!baseline && (baseline = open_baseline(run, path, root, error)))
        g_ptr_array_add(run->baselines, baseline);
    if (!baseline) return false;
    baseline->fails_on_stale |= run->options->fail_on_stale;
    if (!g_ptr_array_find(subproject->baselines, baseline, NULL))
        g_ptr_array_add(subproject->baselines, baseline);
    return true;
}

// One above the run's own folder need not exist.
static bool add_configured(Run *run, Subproject *subproject, const Config *config, GError **error) {
    const Subproject *top = run_top(run);
    g_autofree char *here = resolved_folder(NULL);
    for (; config; config = config->outer) {
        if (!config->baseline) continue;
        bool is_above = config != top->config && path_is_within(top->root, config->folder);
        if (is_above && !g_file_test(config->baseline, G_FILE_TEST_EXISTS) &&
            !is_same_name(run->options->write_baseline, config->baseline))
            continue;
        g_autofree char *path = path_for_display(config->baseline, here);
        if (!add_baseline(run, subproject, path, config == top->config ? top->root : config->folder, error))
            return false;
        baselines_find(run, path)->fails_on_stale |= config->fail_on_stale;
    }
    return true;
}

static gboolean names_baseline(G_GNUC_UNUSED void *path, void *config, void *baseline) {
    return is_same_name(((const Config *)config)->baseline, baseline);
}

// The one that the command line puts in place of the settings' baselines, or NULL.
static const char *chosen_baseline(const Run *run) {
    const Options *options = run->options;
    if (!options->write_baseline) return options->no_baseline ? NULL : options->baseline;
    bool is_configured = g_hash_table_find(run->configs, names_baseline, options->write_baseline) != NULL;
    return is_configured && !options->no_baseline ? NULL : options->write_baseline;
}

static int compare_depths(const void *a, const void *b) {
    return (int)strlen((*(Baseline *const *)b)->root) - (int)strlen((*(Baseline *const *)a)->root);
}

bool baselines_load(Run *run, GError **error) {
    const Subproject *top = run_top(run);
    const char *chosen = chosen_baseline(run);
    for (guint i = 0; i < run->subprojects->len; i++) {
        Subproject *subproject = run->subprojects->pdata[i];
        if (chosen && !add_baseline(run, subproject, chosen, top->root, error)) return false;
        if (chosen || run->options->no_baseline) continue;
        if (!add_configured(run, subproject, subproject->config, error) ||
            !add_configured(run, subproject, top->config, error))
            return false;
    }
    if (chosen) baselines_find(run, chosen)->fails_on_stale |= top->config->fail_on_stale;
    g_ptr_array_sort(run->baselines, compare_depths);
    run->report.has_baseline = run->baselines->len > 0;
    return true;
}

// ---- Matching

// A run speaks only for its own folder, and a write only for what it was given.
static EntryState state_in_run(const Run *run, const Baseline *baseline, const BaselineEntry *entry) {
    const Options *options = run->options;
    g_autofree char *path = baseline_entry_path(baseline, entry);
    if (entry->state == ENTRY_MET) return ENTRY_MET;
    if (run_options_exclude(run, path)) return ENTRY_UNREAD;
    bool is_excluded = run_settings_exclude(run, path);
    if (!is_excluded && g_file_test(path, G_FILE_TEST_EXISTS)) return entry->state;
    bool is_ours = options->write_baseline || options->update_baseline
                       ? run_covers(run, path)
                       : path_is_within(path, run_subproject_of(run, path)->root);
    return is_ours && !(is_excluded && options->config) ? ENTRY_STALE : ENTRY_UNREAD;
}

static void match(const Run *run, Baseline *baseline, Sight *sight) {
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    for (guint i = 0; i < run->findings->len; i++) {
        Finding *finding = &g_array_index(run->findings, Finding, i);
        if (!finding->suppression && !finding->is_known &&
            g_ptr_array_find(run_subproject_of(run, finding->where.path)->baselines, baseline, NULL))
            g_ptr_array_add(findings, finding);
    }
    baseline_match(baseline, findings, sight);
    for (guint i = 0; i < baseline->entries->len; i++) {
        BaselineEntry *entry = &g_array_index(baseline->entries, BaselineEntry, i);
        entry->state = state_in_run(run, baseline, entry);
    }
}

void baselines_match(Run *run) {
    if (!run->baselines->len) return;
    g_autoptr(Sight) sight = sight_new(run->units, run->gaps, run->not_followed, run->options->unsaved);
    for (guint i = 0; i < run->baselines->len; i++) match(run, run->baselines->pdata[i], sight);
    baselines_list_stale(run);
}

// ---- Stale entries

static StaleEntry describe(Arena *arena, const Baseline *baseline, const BaselineEntry *entry) {
    g_autofree char *path = resolved_folder(baseline->path);
    const BaselineKey *key = &entry->key;
    return (StaleEntry){
        {.path = arena_strdup(arena, path), .line = entry->line, .end_line = entry->line},
        arena_printf(arena, "%s of `%s` in `%s` (%s)", key->rule, key->buffer, key->function, key->file),
        baseline->fails_on_stale ? LEVEL_ERROR : LEVEL_NOTE};
}

void baselines_list_stale(Run *run) {
    g_autoptr(GArray) stale = g_array_new(false, false, sizeof(StaleEntry));
    for (guint i = 0; i < run->baselines->len; i++) {
        const Baseline *baseline = run->baselines->pdata[i];
        for (guint k = 0; k < baseline->entries->len; k++) {
            const BaselineEntry *entry = &g_array_index(baseline->entries, BaselineEntry, k);
            if (entry->state != ENTRY_STALE) continue;
            StaleEntry described = describe(run->arena, baseline, entry);
            g_array_append_val(stale, described);
        }
    }
    run->report.stale = arena_copy(run->arena, stale->data, stale->len * sizeof(StaleEntry));
    run->report.stale_count = stale->len;
}

bool baselines_fail(const Run *run) {
    for (size_t i = 0; i < run->report.stale_count; i++)
        if (run->report.stale[i].level == LEVEL_ERROR) return true;
    return false;
}

void baselines_print_notice(const Run *run) {
    g_autofree char *here = resolved_folder(NULL);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < run->report.stale_count; i++) {
        g_autofree char *place = location_for_display(run->report.stale[i].where, here);
        g_ptr_array_add(lines, g_strdup_printf("%s: %s", place, run->report.stale[i].text));
    }
    bool fails = baselines_fail(run), is_sure = fails || run_covers(run, run_top(run)->root);
    g_autofree char *headline =
        g_strdup_printf("%u baseline %s stale%s: the finding is gone%s", lines->len,
                        lines->len == 1 ? "entry is" : "entries are", fails ? ", which fails the run" : "",
                        is_sure ? "" : ", or needs files that were not named");
    print_notice(headline, lines, SHOWN_ENTRIES, STALE_ADVICE);
}
