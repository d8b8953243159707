// Only what is reported is fixed, and only in the project's own files.
#include "cli/fixing.h"

#include "cli/terminal.h"
#include "project/folders.h"
#include "report/formats.h"

enum { MAX_TRIALS = 40, MIN_TRIALS = 3, MAX_FILES_TRIED_FOR_REPORT = 1500 };

static bool may_edit(const char *path, const void *context) {
    const Run *run = context;
    bool is_own = path_is_within(path, run->project->root);
    for (guint i = 0; !is_own && i < run->project->units->len; i++)
        is_own = g_str_equal(((const IrUnit *)run->project->units->pdata[i])->files[0], path);
    return is_own && !config_excludes(run->config, path);
}

// A large project's report should not wait long for fixes that nobody asked for.
static unsigned max_trials(const Run *run, FixPurpose purpose) {
    if (purpose == FIXES_AS_EDITS) return MAX_TRIALS;
    unsigned affordable = MAX_FILES_TRIED_FOR_REPORT / (run->project->units->len + 1);
    return CLAMP(affordable, MIN_TRIALS, MAX_TRIALS);
}

Fixer *fixing_run(Run *run, const Options *options, FixPurpose purpose) {
    FixRequest request = {run->project, run->analysis,           run->models, options->limits, may_edit,
                          run,          max_trials(run, purpose)};
    return fixer_run(&request, run->findings);
}

size_t fixing_count(const Run *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->report.finding_count; i++) count += run->report.findings[i].fix != NULL;
    return count;
}

void fixing_print_obstacles(const Fixer *fixer, const Run *run) {
    g_autofree char *here = resolved_folder(NULL);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < run->report.finding_count; i++) {
        const Finding *finding = &run->report.findings[i];
        const char *obstacle = fixer_obstacle(fixer, finding);
        g_autofree char *place = location_for_display(finding->where, here);
        if (obstacle) g_ptr_array_add(lines, g_strdup_printf("%s: %s", place, obstacle));
    }
    print_notice("some findings have no safe fix", lines, G_MAXUINT, "follow each one's help by hand");
}
