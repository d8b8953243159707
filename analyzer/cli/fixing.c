// Each subproject is fixed by itself, and only in its own files: no other analysis has seen all their users.
#include "cli/fixing.h"

#include "cli/linkage.h"
#include "cli/terminal.h"
#include "fix/fixer.h"
#include "project/source.h"
#include "report/formats.h"

enum { MAX_TRIALS = 40, MIN_TRIALS = 3, MAX_FILES_TRIED_FOR_REPORT = 1500 };

struct Fixes {
    GPtrArray *fixers;
    size_t finding_count;
};

typedef struct {
    Run *run;
    const Subproject *subproject;
} Scope;

static bool may_edit(const char *path, const void *context) {
    const Scope *scope = context;
    const Run *run = scope->run;
    bool is_own = path_is_within(path, scope->subproject->root) || g_hash_table_contains(run->owners, path);
    return is_own && run_subproject_of(run, path) == scope->subproject && !run_excludes(run, path);
}

// A large project's report should not wait long for fixes that nobody asked for.
static unsigned max_trials(const Run *run, FixPurpose purpose) {
    if (purpose == FIXES_AS_EDITS) return MAX_TRIALS;
    unsigned affordable = MAX_FILES_TRIED_FOR_REPORT / (run->units->len + 1);
    return CLAMP(affordable, MIN_TRIALS, MAX_TRIALS);
}

static GPtrArray *known_findings(const Run *run) {
    GPtrArray *known = g_ptr_array_new();
    for (guint i = 0; i < run->hidden->len; i++) {
        Finding *finding = &g_array_index(run->hidden, Finding, i);
        if (finding->is_known && finding->level != LEVEL_NOTE) g_ptr_array_add(known, finding);
    }
    return known;
}

static GPtrArray *findings_to_fix(const Run *run, bool takes_known) {
    GPtrArray *findings = takes_known ? known_findings(run) : g_ptr_array_new();
    for (guint i = 0; i < run->findings->len; i++)
        g_ptr_array_add(findings, &g_array_index(run->findings, Finding, i));
    return findings;
}

// A trial must parse and analyse all that the analysis had.
static Fixer *run_fixer(const Scope *scope, GArray *findings, FixPurpose purpose) {
    const Subproject *subproject = scope->subproject;
    g_autoptr(GPtrArray) units = linkage_units(subproject);
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(Source));
    for (guint i = 0; i < subproject->linked->len; i++) {
        const GArray *own = ((const Subproject *)subproject->linked->pdata[i])->project->sources;
        g_array_append_vals(sources, own->data, own->len);
    }
    Project whole = *subproject->project;
    whole.units = units;
    whole.sources = sources;
    FixRequest request = {.project = &whole,
                          .analysis = subproject->analysis,
                          .models = subproject->models,
                          .limits = scope->run->options->limits,
                          .cache = scope->run->cache,
                          .may_edit = may_edit,
                          .context = scope,
                          .progress = progress_listener(&scope->run->progress),
                          .unsaved = scope->run->options->unsaved,
                          .max_trials = max_trials(scope->run, purpose)};
    return fixer_run(&request, findings);
}

static void fix_subproject(Fixes *fixes, const Scope *scope, const GPtrArray *all, FixPurpose purpose) {
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_autoptr(GArray) copies = g_array_new(false, false, sizeof(Finding));
    for (guint i = 0; i < all->len; i++) {
        Finding *finding = all->pdata[i];
        if (run_subproject_of(scope->run, finding->where.path) != scope->subproject) continue;
        g_ptr_array_add(own, finding);
        g_array_append_vals(copies, finding, 1);
    }
    if (!own->len) return;
    g_ptr_array_add(fixes->fixers, run_fixer(scope, copies, purpose));
    for (guint i = 0; i < own->len; i++) {
        const Fix *fix = ((Finding *)own->pdata[i])->fix = g_array_index(copies, Finding, i).fix;
        fixes->finding_count += fix != NULL;
    }
}

static Fixes *find_for(Run *run, const GPtrArray *findings, FixPurpose purpose) {
    Fixes *fixes = g_new(Fixes, 1);
    *fixes = (Fixes){g_ptr_array_new_with_free_func((GDestroyNotify)fixer_free), 0};
    for (guint i = 0; i < run->subprojects->len; i++)
        fix_subproject(fixes, &(Scope){run, run->subprojects->pdata[i]}, findings, purpose);
    progress_erase(&run->progress);
    return fixes;
}

Fixes *fixes_find(Run *run, FixPurpose purpose) {
    g_autoptr(GPtrArray) findings =
        findings_to_fix(run, purpose == FIXES_AS_EDITS && run->options->prune_baseline);
    return find_for(run, findings, purpose);
}

Fixes *fixes_find_one(Run *run, Finding *finding) {
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    g_ptr_array_add(findings, finding);
    return find_for(run, findings, FIXES_AS_EDITS);
}

void fixes_free(Fixes *fixes) {
    if (!fixes) return;
    g_ptr_array_unref(fixes->fixers);
    g_free(fixes);
}

size_t fixes_finding_count(const Fixes *fixes) { return fixes->finding_count; }

size_t fixes_file_count(const Fixes *fixes) {
    size_t count = 0;
    for (guint i = 0; i < fixes->fixers->len; i++)
        count += patch_file_count(fixer_patch(fixes->fixers->pdata[i]));
    return count;
}

char *fixes_diff(const Fixes *fixes, const char *root) {
    GString *all = g_string_new(NULL);
    for (guint i = 0; i < fixes->fixers->len; i++) {
        g_autofree char *diff = patch_diff(fixer_patch(fixes->fixers->pdata[i]), root);
        g_string_append(all, diff);
    }
    return g_string_free(all, false);
}

bool fixes_write(const Fixes *fixes, GError **error) {
    for (guint i = 0; i < fixes->fixers->len; i++) {
        if (patch_write(fixer_patch(fixes->fixers->pdata[i]), error)) continue;
        if (i) g_prefix_error(error, "some subprojects were fixed, but ");
        return false;
    }
    return true;
}

// ---- Notices

static GPtrArray *obstacles(const Fixes *fixes, const Run *run) {
    g_autofree char *here = resolved_folder(NULL);
    g_autoptr(GPtrArray) findings = findings_to_fix(run, run->options->prune_baseline);
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        const char *obstacle = NULL;
        for (guint k = 0; !obstacle && k < fixes->fixers->len; k++)
            obstacle = fixer_obstacle(fixes->fixers->pdata[k], finding);
        g_autofree char *place = location_for_display(finding->where, here);
        if (obstacle) g_ptr_array_add(lines, g_strdup_printf("%s: %s", place, obstacle));
    }
    return lines;
}

static void print_debt(const Run *run) {
    g_autoptr(GPtrArray) known = known_findings(run);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    if (known->len)
        g_ptr_array_add(lines, g_strdup_printf("%u known finding%s", known->len, plural(known->len)));
    print_notice("the baseline's findings were left as they are", lines, 1,
                 "`--fix --prune-baseline` fixes them too, and drops their entries");
}

void fixes_print_notices(const Fixes *fixes, const Run *run) {
    g_autoptr(GPtrArray) lines = obstacles(fixes, run);
    print_notice("some findings have no safe fix", lines, G_MAXUINT, "follow each one's help by hand");
    if (!run->options->prune_baseline) print_debt(run);
}
