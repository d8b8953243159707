// A finding's story is every place that it shows (where it points, its trace, and the destructor that it
// blames), and the functions that were given the buffer.
#include "cli/context.h"

#include "cli/handovers.h"
#include "cli/terminal.h"
#include "report/formats.h"

enum { SHOWN_FILES = 5 };

static void add_to(void *path, G_GNUC_UNUSED void *value, void *set) { g_hash_table_add(set, path); }

static bool includes_any(const IrUnit *unit, GHashTable *paths) {
    for (uint32_t i = 0; i < unit->inclusion_count; i++)
        if (g_hash_table_contains(paths, unit->inclusions[i].path)) return true;
    return false;
}

// A project knows of its own named files, but not of another's.
void context_find_focus(Run *run) {
    if (!run->options->context) return;
    g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run->subprojects->len; i++)
        g_hash_table_foreach(((Subproject *)run->subprojects->pdata[i])->project->focus, add_to, own);
    run->focus = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_foreach(own, add_to, run->focus);
    for (guint i = 0; i < run->units->len; i++) {
        const IrUnit *unit = run->units->pdata[i];
        if (includes_any(unit, own)) g_hash_table_add(run->focus, (char *)unit->files[0]);
    }
}

bool context_shows_file(const Run *run, const char *path) {
    return !run->focus || (path && g_hash_table_contains(run->focus, path));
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

static void narrow(const Run *run, GArray *findings, GHashTable *handovers) {
    guint kept = 0;
    for (guint i = 0; i < findings->len; i++) {
        Finding finding = g_array_index(findings, Finding, i);
        if (touches_focus(run, &finding) || is_handed_over(handovers, &finding))
            g_array_index(findings, Finding, kept++) = finding;
    }
    g_array_set_size(findings, kept);
}

void context_narrow_findings(Run *run) {
    if (!run->focus) return;
    g_autoptr(GHashTable) handovers = handovers_find(run->units, run->focus);
    narrow(run, run->findings, handovers);
    narrow(run, run->hidden, handovers);
}

void context_print_notice(const Run *run) {
    g_autofree char *here = resolved_folder(NULL);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < run->units->len; i++) {
        const IrUnit *unit = run->units->pdata[i];
        if (!unit->gap_count || unit->gaps[0].kind != GAP_FILE_FAILED ||
            context_shows_file(run, unit->files[0]))
            continue;
        g_autofree char *path = path_for_display(unit->files[0], here);
        g_ptr_array_add(lines, g_strdup_printf("%s: %s", path, unit->gaps[0].cause));
    }
    print_notice("some files of the context were not analysed", lines, SHOWN_FILES,
                 "correct them, or add them to `exclude` in " CONFIG_NAME);
}
