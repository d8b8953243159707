// Chooses the format. The analyzer's own formats are reused, with the verdicts worked into their findings.
#include "confirm/output/output.h"

#include "confirm/output/details.h"
#include "confirm/output/formats.h"

#include <string.h>

bool confirm_format_from_name(const char *name, ConfirmStyle *style, GError **error) {
    style->format = strcmp(name, "json") == 0   ? CONFIRM_AS_JSON
                    : strcmp(name, "html") == 0 ? CONFIRM_AS_HTML
                                                : CONFIRM_AS_REPORT;
    g_autoptr(GError) unknown = NULL;
    if (style->format != CONFIRM_AS_REPORT || format_from_name(name, &style->report.format, &unknown))
        return true;
    g_set_error(error, CONFIRM_ERROR, 0, "%s, html", unknown->message);
    return false;
}

static void add_result_properties(cJSON *properties, G_GNUC_UNUSED const Finding *finding, size_t index,
                                  void *context) {
    const Confirmation *confirmation = context;
    json_add_result(cJSON_AddObjectToObject(properties, "runtime"), confirmation->run,
                    &g_array_index(confirmation->results, Result, index));
}

static void add_run_properties(cJSON *properties, void *context) {
    json_add_run(cJSON_AddObjectToObject(properties, "runtime"), ((const Confirmation *)context)->run);
}

static char *render_as_report(const Confirmation *confirmation, ReportStyle style) {
    const GArray *results = confirmation->results;
    g_autofree Finding *findings = g_new0(Finding, results->len + 1);
    for (size_t i = 0; i < results->len; i++)
        findings[i] = finding_with_verdict(confirmation->run, &g_array_index(results, Result, i),
                                           style.format != FORMAT_SARIF);
    Report report = *confirmation->report;
    report.findings = findings;
    report.finding_count = results->len;
    report.properties = (SarifProperties){add_result_properties, add_run_properties, (void *)confirmation};
    return report_render(&report, style);
}

char *confirmation_render(const Confirmation *confirmation, ConfirmStyle style) {
    if (style.format == CONFIRM_AS_JSON) return confirm_json_render(confirmation);
    if (style.format == CONFIRM_AS_HTML) return confirm_html_render(confirmation, style.report.show_notes);
    if (style.report.format != FORMAT_TEXT) return render_as_report(confirmation, style.report);
    Printer out = {g_string_new(NULL), style.report.colour};
    confirm_text_render(confirmation, style.report.show_notes, &out);
    return g_string_free(out.text, FALSE);
}
