// A plain JSON report for scripts: all that SARIF has, with no indirection and no escapes in messages.
#include "report/causes.h"
#include "report/formats.h"
#include "report/identity.h"
#include "report/not_followed.h"
#include "report/notices.h"
#include "report/order.h"
#include "report/sarif_parts.h"

enum { JSON_VERSION = 1 };

static void add_bounds(cJSON *object, Location shown) {
    cJSON_AddNumberToObject(object, "line", shown.line);
    cJSON_AddNumberToObject(object, "column", shown.column);
    cJSON_AddNumberToObject(object, "endLine", shown.end_line);
    cJSON_AddNumberToObject(object, "endColumn", shown.end_column);
}

static void add_file(cJSON *object, const SarifPlaces *places, const char *path) {
    g_autofree char *relative = path_in_project(path, places->root);
    sarif_add_string(object, "file", relative);
}

static void add_place(cJSON *object, const SarifPlaces *places, Location where) {
    if (where.path) add_file(object, places, where.path);
    if (where.path && where.line) add_bounds(object, editor_location(places->sources, where));
}

static void add_story(cJSON *object, const SarifPlaces *places, const Finding *finding) {
    cJSON *notes = cJSON_AddArrayToObject(object, "notes");
    for (size_t i = 0; i < finding->note_count; i++) {
        g_autofree char *note = report_printable(finding->notes[i]);
        cJSON_AddItemToArray(notes, cJSON_CreateString(note));
    }
    cJSON *trace = cJSON_AddArrayToObject(object, "trace");
    for (size_t i = 0; i < finding->trace_count; i++) {
        cJSON *step = sarif_append_object(trace);
        add_place(step, places, finding->trace[i].where);
        sarif_add_string(step, "message", finding->trace[i].text);
        cJSON_AddNumberToObject(step, "depth", finding->trace[i].depth);
    }
}

static void add_fix(cJSON *object, const SarifPlaces *places, const Fix *fix) {
    if (!fix) return;
    cJSON *member = cJSON_AddObjectToObject(object, "fix");
    sarif_add_string(member, "message", fix->description);
    cJSON *edits = cJSON_AddArrayToObject(member, "edits");
    for (const Edit *edit = fix->edits; edit < fix->edits + fix->edit_count; edit++) {
        cJSON *entry = sarif_append_object(edits);
        add_file(entry, places, edit->where.path);
        add_bounds(entry, editor_edit(places->sources, edit));
        cJSON_AddStringToObject(entry, "text", edit->text);
    }
}

static void describe_finding(cJSON *object, const SarifPlaces *places, const Finding *finding) {
    cJSON_AddStringToObject(object, "rule", finding->rule->id);
    cJSON_AddStringToObject(object, "level", level_name(finding->level));
    sarif_add_string(object, "message", finding->message);
    add_place(object, places, finding->where);
    sarif_add_string(object, "function", finding->function);
    sarif_add_string(object, "buffer", finding->subject);
    sarif_add_string(object, "growth", growth_name(finding->growth));
    if (finding->bytes) cJSON_AddNumberToObject(object, "bytes", (double)finding->bytes);
    sarif_add_string(object, "help", finding->help);
    add_story(object, places, finding);
    add_fix(object, places, finding->fix);
}

static void add_cause(cJSON *object, const SarifPlaces *places, const GPtrArray *cause, const char *id) {
    cJSON *member = cJSON_AddObjectToObject(object, "cause");
    g_autofree char *headline = cause_headline(cause);
    cJSON_AddStringToObject(member, "id", id);
    sarif_add_string(member, "message", headline);
    add_place(member, places, cause_place(cause));
}

static void add_hidden(cJSON *document, const SarifPlaces *places, const Report *report,
                       const GPtrArray *fingerprints) {
    cJSON *list = cJSON_AddArrayToObject(document, "suppressed");
    for (size_t i = 0; i < report->hidden_count; i++) {
        const Finding *finding = &report->hidden[i];
        cJSON *object = sarif_append_object(list);
        describe_finding(object, places, finding);
        cJSON_AddStringToObject(object, "fingerprint", fingerprints->pdata[report->finding_count + i]);
        cJSON_AddStringToObject(object, "by", finding->is_known ? "baseline" : "comment");
        if (finding->suppression && *finding->suppression)
            sarif_add_string(object, "reason", finding->suppression);
    }
}

// A cause goes by the fingerprint of its first finding.
static void add_findings(cJSON *document, const SarifPlaces *places, const Report *report) {
    g_autoptr(GPtrArray) fingerprints = report_fingerprints(report, places->root);
    g_autoptr(GPtrArray) causes = report_causes(report, true);
    g_autoptr(GHashTable) shared = causes_by_finding(causes);
    cJSON *findings = cJSON_AddArrayToObject(document, "findings");
    for (size_t i = 0; i < report->finding_count; i++) {
        cJSON *object = sarif_append_object(findings);
        describe_finding(object, places, &report->findings[i]);
        cJSON_AddStringToObject(object, "fingerprint", fingerprints->pdata[i]);
        const GPtrArray *cause = g_hash_table_lookup(shared, &report->findings[i]);
        if (cause)
            add_cause(object, places, cause,
                      fingerprints->pdata[(Finding *)cause->pdata[0] - report->findings]);
    }
    if (report->lists_hidden) add_hidden(document, places, report, fingerprints);
}

static void add_stale_entries(cJSON *document, const SarifPlaces *places, const Report *report) {
    cJSON *list = cJSON_AddArrayToObject(document, "staleEntries");
    for (size_t i = 0; i < report->stale_count; i++) {
        cJSON *object = sarif_append_object(list);
        add_file(object, places, report->stale[i].where.path);
        cJSON_AddNumberToObject(object, "line", report->stale[i].where.line);
        sarif_add_string(object, "message", report->stale[i].text);
    }
}

static void add_gaps(cJSON *document, const SarifPlaces *places, const Report *report) {
    g_autoptr(GArray) gaps = report_sorted_gaps(report);
    cJSON *list = cJSON_AddArrayToObject(document, "notAnalysed");
    for (size_t i = 0; i < gaps->len; i++) {
        const Gap *gap = &g_array_index(gaps, Gap, i);
        g_autofree char *problem = gap_problem(gap);
        g_autofree char *advice = gap_advice(gap);
        cJSON *object = sarif_append_object(list);
        cJSON_AddStringToObject(object, "kind", gap_id(gap->kind));
        sarif_add_string(object, "message", problem);
        add_place(object, places, gap->where);
        sarif_add_string(object, "help", advice);
    }
}

void json_render(const Report *report, G_GNUC_UNUSED bool show_notes, Printer *out) {
    g_autoptr(Sources) sources = sources_new();
    g_autofree char *root = resolved_folder(report->root);
    SarifPlaces places = {sources, root};
    cJSON *document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "version", JSON_VERSION);
    sarif_add_string(document, "root", root);
    cJSON_AddNumberToObject(document, "files", (double)report->file_count);
    cJSON_AddNumberToObject(document, "buffersFollowed", (double)report->buffers_followed);
    cJSON_AddNumberToObject(document, "buffersNotFollowed", (double)report->buffers_not_followed);
    add_findings(document, &places, report);
    add_gaps(document, &places, report);
    if (report->has_baseline) add_stale_entries(document, &places, report);
    json_add_not_followed(document, report, root);
    print_json(out, document);
}
