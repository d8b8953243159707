// A finding's story is every place that it shows (where it points, its trace, and the destructor that it
// blames), and the functions that were given the buffer.
#include "cli/context.h"

#include "cli/handovers.h"
#include "cli/terminal.h"
#include "report/formats.h"

enum { SHOWN_FILES = 5 };

bool context_shows_file(const Run *run, const char *path) {
    return !run->project->focus || (path && g_hash_table_contains(run->project->focus, path));
}

static bool touches_focus(const Run *run, const Finding *finding) {
    for (size_t i = 0; i < finding->trace_count; i++)
        if (context_shows_file(run, finding->trace[i].where.path)) return true;
    return context_shows_file(run, finding->where.path) ||
           context_shows_file(run, finding->omission.where.path);
}

static bool is_handed_over(GHashTable *handovers, const Finding *finding) {
    const Omission *omission = &finding->omission;
    return handovers_include(handovers, finding->where.path, finding->function, finding->subject) ||
           handovers_include(handovers, omission->where.path, omission->destructor, finding->subject);
}

void context_narrow_findings(Run *run) {
    if (!run->project->focus) return;
    g_autoptr(GHashTable) handovers = handovers_find(run->project->units, run->project->focus);
    guint kept = 0;
    for (guint i = 0; i < run->findings->len; i++) {
        Finding finding = g_array_index(run->findings, Finding, i);
        if (touches_focus(run, &finding) || is_handed_over(handovers, &finding))
            g_array_index(run->findings, Finding, kept++) = finding;
    }
    g_array_set_size(run->findings, kept);
}

void context_narrow_gaps(Run *run) {
    guint kept = 0;
    for (guint i = 0; i < run->gaps->len; i++) {
        Gap gap = g_array_index(run->gaps, Gap, i);
        if (!gap.where.path || gap.kind == GAP_UNUSED_INPUT || context_shows_file(run, gap.where.path))
            g_array_index(run->gaps, Gap, kept++) = gap;
    }
    g_array_set_size(run->gaps, kept);
}

void context_print_notice(const Run *run) {
    g_autofree char *here = resolved_folder(NULL);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < run->project->units->len; i++) {
        const IrUnit *unit = run->project->units->pdata[i];
        if (!unit->gap_count || unit->gaps[0].kind != GAP_FILE_FAILED ||
            context_shows_file(run, unit->files[0]))
            continue;
        g_autofree char *path = path_for_display(unit->files[0], here);
        g_ptr_array_add(lines, g_strdup_printf("%s: %s", path, unit->gaps[0].cause));
    }
    print_notice("some files of the context were not analysed", lines, SHOWN_FILES,
                 "correct them, or add them to `exclude` in " CONFIG_NAME);
}
