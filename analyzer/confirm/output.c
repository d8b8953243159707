// Chooses the format. The analyzer's own formats are reused, with the verdicts worked into their findings.
#include "confirm/outputs.h"

#include <inttypes.h>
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

Finding finding_with_verdict(Execution *run, const Result *result, bool in_message) {
    Finding finding = result->finding;
    const char *verdict = arena_printf(run->arena, "%s%s", verdict_name(result->verdict),
                                       execution_is_simulated(run) ? " (simulated)" : "");
    g_autoptr(GPtrArray) notes = result_details(run, result);
    g_ptr_array_insert(notes, 0, (void *)arena_printf(run->arena, "%s: %s", verdict, result->reason));
    for (size_t i = finding.note_count; i-- > 0;) g_ptr_array_insert(notes, 0, (void *)finding.notes[i]);
    finding.notes = arena_copy(run->arena, notes->pdata, notes->len * sizeof *notes->pdata);
    finding.note_count = notes->len;
    if (in_message) finding.message = arena_printf(run->arena, "%s: %s", verdict, finding.message);
    return finding;
}

bool result_is_shown(const Result *result, bool show_notes) {
    bool is_advice = result->finding.rule->level == LEVEL_NOTE; // which is there only if it was selected
    return show_notes || is_advice || result->finding.level != LEVEL_NOTE;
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

// ---- Pieces that the text and the page share

static void add_row(GPtrArray *rows, const char *const *cells) {
    g_ptr_array_add(rows, g_strdupv((char **)cells));
}

GPtrArray *phase_table(Execution *run) {
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    TraceSource source = execution_main_source(run);
    Words reading = source == SOURCE_COUNT ? (Words){"measured"} : reading_text(run, source);
    add_row(rows, (const char *[]){"phase", "entered", "steps", "acquired", "peak", "net change",
                                   "never released", "cached", reading.text, NULL});
    for (size_t i = 0; i < run->phases->len; i++) {
        const Phase *phase = run->phases->pdata[i];
        if (!phase_is_shown(phase)) continue;
        Words measured = source != SOURCE_COUNT && phase->is_measured[source]
                             ? change_text(phase->measured[source])
                             : (Words){"-"};
        add_row(rows,
                (const char *[]){phase_name(phase), arena_printf(run->arena, "%" PRIu64, phase->entered),
                                 arena_printf(run->arena, "%" PRIu64, phase->steps),
                                 bytes_text(phase->acquired_bytes).text, bytes_text(phase->peak_bytes).text,
                                 change_text(phase->growth).text, bytes_text(phase->lost_bytes).text,
                                 bytes_text(phase->cached_bytes).text, measured.text, NULL});
    }
    return rows;
}

const char *execution_summary(Execution *run) {
    g_autoptr(GString) text = g_string_new(execution_is_simulated(run) ? "simulated: " : "");
    size_t count = run->processes->len;
    const TraceHeader *program = run->program.flags ? &run->program
                                 : count == 1       ? &((Process *)run->processes->pdata[0])->header
                                                    : NULL;
    if (program) g_string_append_printf(text, "the program %s; ", ending_text(program).text);
    g_string_append_printf(text, "%" PRIu64 " event%s in %zu process%s", run->events, plural(run->events),
                           count, count == 1 ? "" : "es");
    if (run->flags & TRACE_BY_CUPTI) g_string_append(text, ", through CUPTI");
    if (run->flags & TRACE_BY_LINK_WRAP) g_string_append(text, ", through --wrap");
    return arena_strdup(run->arena, text->str);
}

// ---- Standard error

static void append_counts(const Confirmation *confirmation, Printer *out) {
    size_t counts[VERDICT_COUNT] = {0}, runtime_only = 0, notes = 0;
    for (size_t i = 0; i < confirmation->results->len; i++) {
        const Result *result = &g_array_index(confirmation->results, Result, i);
        bool is_shown = result_is_shown(result, false);
        notes += !is_shown;
        counts[result->verdict] += is_shown;
        runtime_only += is_shown && result->is_runtime_only;
    }
    append_styled(out, NULL, "; %zu confirmed", counts[VERDICT_CONFIRMED]);
    if (runtime_only) append_styled(out, NULL, " (%zu seen only at run time)", runtime_only);
    append_styled(out, NULL, ", %zu not reproduced, %zu not exercised", counts[VERDICT_NOT_REPRODUCED],
                  counts[VERDICT_NOT_EXERCISED]);
    if (notes) append_styled(out, NULL, ", %zu note%s", notes, plural(notes));
}

void confirmation_print_summary(const Confirmation *confirmation, FILE *stream) {
    Execution *run = confirmation->run;
    g_autoptr(GString) text = g_string_new(NULL);
    Printer out = {text, report_wants_colour(stream)};
    for (size_t i = 0; i < run->problems->len; i++) {
        const Problem *problem = &g_array_index(run->problems, Problem, i);
        append_styled(&out, NULL, "gpulint: ");
        append_styled(&out, problem->is_error ? STYLE_RED : STYLE_CYAN,
                      problem->is_error ? "error:" : "notice:");
        append_styled(&out, NULL, " %s", problem->text);
        end_line(&out);
    }
    append_styled(&out, NULL, "gpulint: %s", execution_summary(run));
    append_counts(confirmation, &out);
    end_line(&out);
    fputs(text->str, stream);
}
