// GitLab's Code Quality report, which merge requests compare with their target's by fingerprint.
#include "report/formats.h"
#include "report/identity.h"
#include "report/sarif_parts.h"

static void add_location(cJSON *issue, Location where, const char *root) {
    g_autofree char *path = path_in_project(where.path, root);
    cJSON *location = cJSON_AddObjectToObject(issue, "location");
    sarif_add_string(location, "path", path);
    cJSON *lines = cJSON_AddObjectToObject(location, "lines");
    uint32_t first = MAX(where.line, 1);
    cJSON_AddNumberToObject(lines, "begin", first);
    cJSON_AddNumberToObject(lines, "end", MAX(where.end_line, first));
}

static void describe(cJSON *issue, const Finding *finding) {
    static const char *const severities[] = {
        [LEVEL_NOTE] = "info", [LEVEL_WARNING] = "major", [LEVEL_ERROR] = "critical"};
    g_autofree char *description = g_strjoin("; ", finding->message, finding->help, NULL);
    sarif_add_string(issue, "description", description);
    cJSON_AddStringToObject(issue, "check_name", finding->rule->id);
    cJSON_AddStringToObject(issue, "severity", severities[finding->level]);
}

// Each buffer keeps its own entry, so that one more with a known cause still shows as new.
void gitlab_render(const Report *report, bool show_notes, Printer *out) {
    g_autofree char *root = report_repository(report);
    g_autoptr(GPtrArray) fingerprints = report_fingerprints(report, root);
    cJSON *issues = cJSON_CreateArray();
    for (size_t i = 0; i < report->finding_count; i++) {
        const Finding *finding = &report->findings[i];
        if (finding->level == LEVEL_NOTE && !show_notes) continue;
        cJSON *issue = sarif_append_object(issues);
        describe(issue, finding);
        cJSON_AddStringToObject(issue, "fingerprint", fingerprints->pdata[i]);
        add_location(issue, finding->where, root);
    }
    print_json(out, issues);
}
