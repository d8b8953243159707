// Findings, and beside them what was not analysed, since an editor with no marks looks clean.
#include "report/not_followed.h"
#include "report/notices.h"
#include "report/order.h"
#include "report/sarif_parts.h"
#include "server/view.h"

typedef enum { SEVERITY_ERROR = 1, SEVERITY_WARNING, SEVERITY_INFORMATION, SEVERITY_HINT } Severity;

enum { MOST_RELATED = 100 };

static Severity severity_of(Level level) {
    static const Severity severities[] = {[LEVEL_NOTE] = SEVERITY_INFORMATION,
                                          [LEVEL_WARNING] = SEVERITY_WARNING,
                                          [LEVEL_ERROR] = SEVERITY_ERROR};
    return severities[level];
}

// What any diagnostic says.
typedef struct {
    Location where;
    Severity severity;
    const char *code, *problem, *help;
} Mark;

static cJSON *diagnostic_for(const View *view, Mark mark) {
    cJSON *diagnostic = cJSON_CreateObject();
    view_add_range(view, diagnostic, mark.where);
    cJSON_AddNumberToObject(diagnostic, "severity", mark.severity);
    cJSON_AddStringToObject(diagnostic, "code", mark.code);
    cJSON_AddStringToObject(diagnostic, "source", "gpulint");
    g_autofree char *problem = report_printable(mark.problem);
    g_autofree char *help = mark.help ? report_printable(mark.help) : NULL;
    g_autofree char *message = g_strjoin("\nhelp: ", problem, help, NULL);
    cJSON_AddStringToObject(diagnostic, "message", message);
    return diagnostic;
}

// ---- Findings

// The pages are beside the program in a build folder, and with the manual once installed.
static void add_page(cJSON *diagnostic, const char *rule) {
    static const char *const folders[] = {"rules", GPULINT_PAGES_FROM_PROGRAM};
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(self ? self : ".");
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *name = g_strdup_printf("%s/%s.md", folders[i], rule);
        g_autofree char *path = g_canonicalize_filename(name, home);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) continue;
        g_autofree char *uri = sarif_file_uri(path);
        cJSON_AddStringToObject(cJSON_AddObjectToObject(diagnostic, "codeDescription"), "href", uri);
        return;
    }
}

static void add_trace(const View *view, cJSON *diagnostic, const Finding *finding) {
    cJSON *related = cJSON_AddArrayToObject(diagnostic, "relatedInformation");
    for (const TraceStep *step = finding->trace; step < finding->trace + finding->trace_count; step++) {
        if (!step->where.path || !step->text || (finding->trace_count > MOST_RELATED && !step->is_key))
            continue;
        cJSON *entry = sarif_append_object(related);
        cJSON *location = cJSON_AddObjectToObject(entry, "location");
        g_autofree char *uri = workspace_uri(view->workspace, step->where.path);
        cJSON_AddStringToObject(location, "uri", uri);
        view_add_range(view, location, step->where);
        sarif_add_string(entry, "message", step->text);
    }
}

bool view_shows(const View *view, const Finding *finding) {
    return finding->where.path && (finding->level != LEVEL_NOTE || view->results.shows_notes);
}

cJSON *diagnostic_of(const View *view, const Finding *finding) {
    cJSON *diagnostic = diagnostic_for(view, (Mark){finding->where, severity_of(finding->level),
                                                    finding->rule->id, finding->message, finding->help});
    add_page(diagnostic, finding->rule->id);
    add_trace(view, diagnostic, finding);
    return diagnostic;
}

// ---- By file

typedef struct {
    const View *view;
    cJSON *by_uri;
    GHashTable *by_path; // the same arrays
} Files;

static void add_to_file(const Files *files, const char *path, cJSON *diagnostic) {
    cJSON *list = g_hash_table_lookup(files->by_path, path);
    if (!list) {
        g_autofree char *uri = workspace_uri(files->view->workspace, path);
        g_hash_table_insert(files->by_path, (char *)path, list = cJSON_AddArrayToObject(files->by_uri, uri));
    }
    cJSON_AddItemToArray(list, diagnostic);
}

// A workspace with no source is nothing to complain of.
static void add_mark(const Files *files, Mark mark) {
    if (mark.where.path && !g_file_test(mark.where.path, G_FILE_TEST_IS_DIR))
        add_to_file(files, mark.where.path, diagnostic_for(files->view, mark));
}

static void add_gaps(const Files *files, const Report *report) {
    g_autoptr(GArray) gaps = report_sorted_gaps(report);
    for (guint i = 0; i < gaps->len; i++) {
        const Gap *gap = &g_array_index(gaps, Gap, i);
        g_autofree char *problem = gap_problem(gap);
        g_autofree char *advice = gap_advice(gap);
        Severity severity = gap->kind == GAP_FILE_FAILED    ? SEVERITY_WARNING
                            : gap->kind == GAP_SKIPPED_CODE ? SEVERITY_HINT
                                                            : SEVERITY_INFORMATION;
        add_mark(files, (Mark){gap->where, severity, gap_id(gap->kind), problem, advice});
    }
}

static void add_not_followed(const Files *files, const Report *report) {
    for (size_t i = 0; i < report->buffers_not_followed; i++) {
        const NotFollowed *entry = &report->not_followed[i];
        g_autofree char *reason = not_followed_reason(entry);
        g_autofree char *problem = g_strdup_printf("`%s` was not followed: %s", entry->buffer, reason);
        add_mark(files,
                 (Mark){entry->where, SEVERITY_HINT, "not-followed", problem, not_followed_help(entry)});
    }
}

cJSON *view_diagnostics(const View *view) {
    const Report *report = view->results.report;
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    Files files = {view, cJSON_CreateObject(), by_path};
    for (const Finding *each = report->findings; each < report->findings + report->finding_count; each++)
        if (view_shows(view, each)) add_to_file(&files, each->where.path, diagnostic_of(view, each));
    add_gaps(&files, report);
    if (view->results.shows_notes) add_not_followed(&files, report);
    for (const StaleEntry *entry = report->stale; entry < report->stale + report->stale_count; entry++) {
        g_autofree char *problem = stale_problem(entry);
        add_mark(&files, (Mark){entry->where, severity_of(entry->level), STALE_ID, problem, STALE_ADVICE});
    }
    return files.by_uri;
}
