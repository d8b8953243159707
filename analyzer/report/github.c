// GitHub Actions' workflow commands, which put each finding on its line of a pull request.
#include "report/formats.h"
#include "report/identity.h"
#include "report/notices.h"
#include "report/order.h"
#include "report/sarif_parts.h"

#include <string.h>

#define LINE_BREAK "%0A"

// The runner decodes these escapes, so the user's text cannot end a property or start another command.
static void append_escaped(Printer *out, const char *text, const char *special) {
    g_autofree char *safe = report_printable(text);
    for (const char *at = safe; *at; at++) {
        if (strchr(special, *at))
            g_string_append_printf(out->text, "%%%02X", *at);
        else
            g_string_append_c(out->text, *at);
    }
}

static void append_line(Printer *out, const char *lead, const char *text) {
    if (!text) return;
    g_string_append(out->text, lead);
    append_escaped(out, text, "%");
}

static void append_place(Printer *out, const SarifPlaces *places, Location where) {
    g_autofree char *path = path_in_project(where.path, places->root);
    g_string_append(out->text, ",file=");
    append_escaped(out, path, "%:,");
    if (!where.line) return;
    Location shown = editor_location(places->sources, where);
    g_string_append_printf(out->text, ",line=%u,endLine=%u", shown.line, shown.end_line);
    // GitHub refuses columns on an annotation of several lines.
    if (shown.line == shown.end_line)
        g_string_append_printf(out->text, ",col=%u,endColumn=%u", shown.column, shown.end_column);
}

// The log shows only the message, so that repeats the place.
static void begin_command(Printer *out, const SarifPlaces *places, Level level, const char *id,
                          Location where) {
    g_string_append_printf(out->text, "::%s title=gpulint (%s)",
                           level == LEVEL_NOTE ? "notice" : level_name(level), id);
    if (where.path) append_place(out, places, where);
    g_autofree char *place = location_for_display(where, places->root);
    append_line(out, "::", place);
}

static void print_finding(Printer *out, const SarifPlaces *places, const Finding *finding) {
    begin_command(out, places, finding->level, finding->rule->id, finding->where);
    append_line(out, ": ", finding->message);
    for (size_t i = 0; i < finding->note_count; i++) append_line(out, LINE_BREAK, finding->notes[i]);
    append_line(out, LINE_BREAK "help: ", finding->help);
    end_line(out);
}

static void print_gap(Printer *out, const SarifPlaces *places, const Gap *gap) {
    g_autofree char *problem = gap_problem(gap);
    g_autofree char *advice = gap_advice(gap);
    begin_command(out, places, gap->kind == GAP_FILE_FAILED ? LEVEL_ERROR : LEVEL_NOTE, gap_id(gap->kind),
                  gap->where);
    append_line(out, ": ", problem);
    append_line(out, LINE_BREAK "help: ", advice);
    end_line(out);
}

void github_render(const Report *report, bool show_notes, Printer *out) {
    g_autoptr(Sources) sources = sources_new();
    g_autofree char *root = resolved_folder(report->root);
    SarifPlaces places = {sources, root};
    for (size_t i = 0; i < report->finding_count; i++)
        if (show_notes || report->findings[i].level != LEVEL_NOTE)
            print_finding(out, &places, &report->findings[i]);
    g_autoptr(GArray) gaps = report_sorted_gaps(report);
    for (size_t i = 0; i < gaps->len; i++) print_gap(out, &places, &g_array_index(gaps, Gap, i));
}
