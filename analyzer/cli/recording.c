// An entry is dropped only on evidence that its finding is gone. Every other entry stays.
#include "cli/recording.h"

#include "cli/baselines.h"
#include "cli/overwriting.h"
#include "cli/pipeline.h"
#include "cli/terminal.h"
#include "policy/matching.h"
#include "report/formats.h"

enum { SHOWN_ENTRIES = 10 };

static BaselineEntry *entry_at(const Baseline *baseline, guint index) {
    return &g_array_index(baseline->entries, BaselineEntry, index);
}

static size_t count_entries(const Baseline *baseline, EntryState state) {
    size_t count = 0;
    for (guint i = 0; i < baseline->entries->len; i++) count += entry_at(baseline, i)->state == state;
    return count;
}

// ---- A second opinion

// A constructor's leak does not show without its destructor, which may be in a file that was not named. An
// entry whose file is gone needs no second look.
static bool rests_on_analysis(const Baseline *baseline, const BaselineEntry *entry) {
    g_autofree char *path = baseline_entry_path(baseline, entry);
    return (entry->state == ENTRY_STALE || entry->state == ENTRY_DOUBTFUL) &&
           g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool needs_whole_project(const Run *run, const Baseline *baseline) {
    for (guint i = 0; i < baseline->entries->len; i++)
        if (rests_on_analysis(baseline, entry_at(baseline, i))) return !run_covers(run, baseline->root);
    return false;
}

static bool has_unit_within(const Run *run, const char *folder) {
    for (guint i = 0; i < run->units->len; i++)
        if (path_is_within(((const IrUnit *)run->units->pdata[i])->files[0], folder)) return true;
    return false;
}

// The context for a run of the whole, which ends in NULL; or NULL if none is needed.
static GPtrArray *wider_context(const Run *run) {
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    for (guint i = 0; i < run->baselines->len; i++) {
        const Baseline *baseline = run->baselines->pdata[i];
        if (needs_whole_project(run, baseline) && has_unit_within(run, baseline->root))
            g_ptr_array_add(folders, (char *)baseline->root);
    }
    if (!folders->len) return NULL;
    for (char **folder = run->options->context; folder && *folder; folder++)
        g_ptr_array_add(folders, *folder);
    g_ptr_array_add(folders, NULL);
    return g_steal_pointer(&folders);
}

static void take_second_opinion(const Baseline *baseline, const Baseline *second) {
    bool is_same = second && second->entries->len == baseline->entries->len;
    for (guint i = 0; i < baseline->entries->len; i++) {
        BaselineEntry *entry = entry_at(baseline, i);
        if (rests_on_analysis(baseline, entry))
            entry->state = is_same ? entry_at(second, i)->state : ENTRY_DOUBTFUL;
    }
}

bool recording_verify_stale(Run *run, GError **error) {
    g_autoptr(GPtrArray) context = wider_context(run);
    if (!context) return true;
    Options options = *run->options;
    options.context = (char **)context->pdata;
    options.exclude = NULL;
    g_autoptr(Run) whole = pipeline_run(&options, error);
    if (!whole) return false;
    for (guint i = 0; i < run->baselines->len; i++) {
        const Baseline *baseline = run->baselines->pdata[i];
        take_second_opinion(baseline, baselines_find(whole, baseline->path));
    }
    baselines_list_stale(run);
    return true;
}

// ---- Saving

static void print_doubtful(const Baseline *baseline) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < baseline->entries->len; i++) {
        const BaselineKey *key = &entry_at(baseline, i)->key;
        if (entry_at(baseline, i)->state != ENTRY_DOUBTFUL) continue;
        g_ptr_array_add(lines, g_strdup_printf("%s: %s of `%s` in `%s` (%s)", baseline->path, key->rule,
                                               key->buffer, key->function, key->file));
    }
    print_notice("some entries were kept, since their findings may lie in code that was not analysed", lines,
                 SHOWN_ENTRIES, "delete the lines of those that you have fixed");
}

// Afterwards the baseline is as the file is.
static bool save(Run *run, Baseline *baseline, GError **error) {
    g_autofree char *text = baseline_render(baseline);
    if (g_strcmp0(text, baseline->text) != 0 && (!run_may_write_baseline(run, baseline->path, error) ||
                                                 !report_write_text(baseline->path, text, error)))
        return false;
    for (guint i = baseline->entries->len; i-- > 0;)
        if (entry_at(baseline, i)->state == ENTRY_STALE) g_array_remove_index(baseline->entries, i);
    baselines_list_stale(run);
    if (!run->options->quiet) print_doubtful(baseline);
    return true;
}

bool recording_prune(Run *run, GError **error) {
    if (!recording_verify_stale(run, error)) return false;
    for (guint i = 0; i < run->baselines->len; i++) {
        Baseline *baseline = run->baselines->pdata[i];
        size_t stale = count_entries(baseline, ENTRY_STALE);
        if (!save(run, baseline, error)) return false;
        g_autofree char *shown = report_printable(baseline->path);
        if (!run->options->quiet)
            fprintf(stderr, "Dropped %zu stale entr%s from %s; %u left\n", stale, stale == 1 ? "y" : "ies",
                    shown, baseline->entries->len);
    }
    return true;
}

// ---- Adding

// The file that `--write-baseline` names, if it applies there; for `--update-baseline`, the nearest.
static Baseline *target_for(const Run *run, const Subproject *subproject) {
    if (!run->options->write_baseline)
        return subproject->baselines->len ? subproject->baselines->pdata[0] : NULL;
    Baseline *named = baselines_find(run, run->options->write_baseline);
    return g_ptr_array_find(subproject->baselines, named, NULL) ? named : NULL;
}

// With a null baseline, those that have none to go to.
static GPtrArray *findings_for(const Run *run, const Baseline *baseline) {
    g_autoptr(GHashTable) served = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < run->subprojects->len; i++)
        if (target_for(run, run->subprojects->pdata[i]) == baseline)
            g_hash_table_add(served, run->subprojects->pdata[i]);
    GPtrArray *findings = g_ptr_array_new();
    for (guint i = 0; i < run->findings->len; i++) {
        Finding *finding = &g_array_index(run->findings, Finding, i);
        if (g_hash_table_contains(served, run_subproject_of(run, finding->where.path)))
            g_ptr_array_add(findings, finding);
    }
    return findings;
}

static bool is_a_target(const Run *run, const Baseline *baseline) {
    for (guint i = 0; i < run->subprojects->len; i++)
        if (target_for(run, run->subprojects->pdata[i]) == baseline) return true;
    return false;
}

static bool record(Run *run, Baseline *baseline, GError **error) {
    g_autoptr(GPtrArray) findings = findings_for(run, baseline);
    size_t stale = count_entries(baseline, ENTRY_STALE);
    baseline_add(baseline, findings);
    if (!save(run, baseline, error)) return false;
    if (run->options->quiet) return true;
    g_autofree char *shown = report_printable(baseline->path);
    fprintf(stderr, "Recorded %u finding%s in %s", baseline->entries->len, plural(baseline->entries->len),
            shown);
    if (baseline->text) fprintf(stderr, " (%u added, %zu dropped)", findings->len, stale);
    fputc('\n', stderr);
    return true;
}

static void print_unrecorded(const Run *run) {
    g_autoptr(GPtrArray) findings = findings_for(run, NULL);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *here = resolved_folder(NULL);
    for (guint i = 0; i < findings->len; i++)
        g_ptr_array_add(lines, location_for_display(((const Finding *)findings->pdata[i])->where, here));
    print_notice("some findings were not recorded, since their settings name another baseline or none", lines,
                 SHOWN_ENTRIES, "give their settings a `baseline`, and use `--update-baseline`");
}

bool recording_write(Run *run, GError **error) {
    if (report_has_failed_file(&run->report)) {
        g_set_error(error, CLI_ERROR, 0, "the baseline was not written, since a file was not analysed");
        return false;
    }
    if (!recording_verify_stale(run, error)) return false;
    for (guint i = 0; i < run->baselines->len; i++)
        if (is_a_target(run, run->baselines->pdata[i]) && !record(run, run->baselines->pdata[i], error))
            return false;
    print_unrecorded(run);
    return true;
}
