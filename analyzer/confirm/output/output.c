// Chooses the format. The analyzer's own formats are reused, with the verdicts worked into their findings.
#include "confirm/output/output.h"

#include "confirm/output/details.h"
#include "confirm/output/formats.h"

#include <string.h>

bool confirm_format_from_name(const char *name, ConfirmStyle *style, GError **error) {
    static const char *const names[] = {
        [CONFIRM_AS_JSON] = "json", [CONFIRM_AS_HTML] = "html", [CONFIRM_AS_SNAPSHOT] = "snapshot"};
    style->format = CONFIRM_AS_REPORT;
    for (ConfirmFormat format = CONFIRM_AS_JSON; format <= CONFIRM_AS_SNAPSHOT; format++)
        if (strcmp(name, names[format]) == 0) style->format = format;
    g_autoptr(GError) unknown = NULL;
    if (style->format != CONFIRM_AS_REPORT || format_from_name(name, &style->report.format, &unknown))
        return true;
    g_set_error(error, CONFIRM_ERROR, 0, "%s, html, snapshot", unknown->message);
    return false;
}

static void add_result_properties(cJSON *properties, G_GNUC_UNUSED const Finding *finding, size_t index,
                                  void *context) {
    const Confirmation *confirmation = context;
    json_add_result(cJSON_AddObjectToObject(properties, "runtime"), confirmation->run,
                    &g_array_index(confirmation->results, Result, index));
}

static void add_run_properties(cJSON *properties, void *context) {
    json_add_run(cJSON_AddObjectToObject(properties, "runtime"), context);
}

// SARIF has every result, and the peak among its properties. The others have the peak as notes, which are
// shown even where no other note is.
static char *render_as_report(const Confirmation *confirmation, ReportStyle style) {
    bool is_sarif = style.format == FORMAT_SARIF;
    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    for (size_t i = 0; i < confirmation->results->len; i++) {
        const Result *result = &g_array_index(confirmation->results, Result, i);
        Finding finding = finding_with_verdict(confirmation->run, result, !is_sarif);
        if (is_sarif || style.show_notes || finding.level != LEVEL_NOTE)
            g_array_append_val(findings, finding);
    }
    if (!is_sarif) memory_notes_append(confirmation, findings);
    style.show_notes = true;
    Report report = *confirmation->report;
    report.findings = (const Finding *)(const void *)findings->data;
    report.finding_count = findings->len;
    report.properties = (SarifProperties){add_result_properties, add_run_properties, (void *)confirmation};
    return report_render(&report, style);
}

char *confirmation_render(const Confirmation *confirmation, ConfirmStyle style) {
    if (style.format == CONFIRM_AS_JSON) return confirm_json_render(confirmation);
    if (style.format == CONFIRM_AS_HTML) return confirm_html_render(confirmation, style.report.show_notes);
    if (style.format == CONFIRM_AS_SNAPSHOT) return confirm_snapshot_render(confirmation);
    if (style.report.format != FORMAT_TEXT) return render_as_report(confirmation, style.report);
    Printer out = {g_string_new(NULL), style.report.colour};
    confirm_text_render(confirmation, style.report.show_notes, &out);
    return g_string_free(out.text, FALSE);
}
