// The text format: each confirmed finding in full and the others in two lines, the largest first; then
// phases, dumps, pools and the peak.
#include "confirm/output/details.h"
#include "confirm/output/formats.h"
#include "report/formats.h"

#include <inttypes.h>

void begin_section(Printer *out) {
    if (out->text->len && !g_str_has_suffix(out->text->str, "\n\n")) end_line(out);
}

// One at a time, since the analyzer's text would merge a destructor's fields and drop their notes.
static void print_confirmed(const Confirmation *confirmation, const Result *result, Printer *out) {
    Finding finding = finding_with_verdict(confirmation->run, result, false);
    finding.omission = (Omission){0};
    begin_section(out);
    text_render(&(Report){.findings = &finding, .finding_count = 1}, true, out);
}

static void print_others(const Confirmation *confirmation, Verdict verdict, bool show_notes, Printer *out) {
    g_autofree char *folder = resolved_folder(NULL);
    g_autoptr(GPtrArray) results = results_by_bytes(confirmation, verdict, show_notes);
    if (!results->len) return;
    begin_section(out);
    append_styled(out, STYLE_BOLD, "%s:", verdict_name(verdict));
    end_line(out);
    for (size_t i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        g_autofree char *place = location_for_display(result->finding.where, folder);
        append_styled(out, NULL, "  %s: %s [%s]", place, result->finding.message, result->finding.rule->id);
        end_line(out);
        append_styled(out, STYLE_BLUE, "    =");
        append_styled(out, NULL, " %s", result->reason);
        end_line(out);
    }
}

static int cell_width(const char *cell) {
    g_autofree char *shown = report_printable(cell);
    return (int)g_utf8_strlen(shown, -1);
}

static int column_width(const GPtrArray *rows, size_t column) {
    int width = 0;
    for (size_t i = 0; i < rows->len; i++) width = MAX(width, cell_width(((char **)rows->pdata[i])[column]));
    return width;
}

static void print_phases(Execution *run, Printer *out) {
    g_autoptr(GPtrArray) rows = phase_table(run);
    size_t columns = g_strv_length(rows->pdata[0]);
    g_autofree int *widths = g_new0(int, columns + 1);
    for (size_t column = 0; column < columns; column++) widths[column] = column_width(rows, column);
    begin_section(out);
    for (size_t i = 0; i < rows->len; i++) {
        char **cells = rows->pdata[i];
        const char *style = i ? NULL : STYLE_BOLD;
        append_styled(out, style, "%s%*s", cells[0], widths[0] - cell_width(cells[0]), "");
        for (size_t column = 1; column < columns; column++)
            append_styled(out, style, "  %*s", widths[column], cells[column]);
        end_line(out);
    }
}

static void print_dump(Execution *run, const Dump *dump, Printer *out) {
    begin_section(out);
    append_styled(out, STYLE_BOLD, "live at `%s`", dump->label);
    if (run->processes->len > 1) append_styled(out, STYLE_BOLD, " in %s", process_text(dump->process).text);
    append_styled(out, NULL, ": %s, %s", buffers_text(dump->count, KIND_COUNT).text,
                  bytes_text(dump->bytes).text);
    end_line(out);
    uint64_t listed = 0;
    for (const DumpRow *row = dump->rows; row && row < dump->rows + dump->row_count; row++) {
        append_styled(out, NULL, "  %10s  %-20s  %s", bytes_text(row->bytes).text, dump_row_text(row).text,
                      stack_text(run, row->stack));
        end_line(out);
        listed += row->count;
    }
    if (listed == dump->count) return;
    append_styled(out, NULL, "  and %" PRIu64 " more, from smaller call sites", dump->count - listed);
    end_line(out);
}

static void print_line(Printer *out, const char *style, const char *text) {
    begin_section(out);
    append_styled(out, style, "%s", text);
    end_line(out);
}

void confirm_text_render(const Confirmation *confirmation, bool show_notes, Printer *out) {
    Execution *run = confirmation->run;
    if (execution_is_simulated(run)) print_line(out, STYLE_CYAN, SIMULATED_BANNER);
    g_autoptr(GPtrArray) confirmed = results_by_bytes(confirmation, VERDICT_CONFIRMED, show_notes);
    for (size_t i = 0; i < confirmed->len; i++) print_confirmed(confirmation, confirmed->pdata[i], out);
    print_others(confirmation, VERDICT_NOT_REPRODUCED, show_notes, out);
    print_others(confirmation, VERDICT_NOT_EXERCISED, show_notes, out);
    if (execution_has_phases(run)) print_phases(run, out);
    for (size_t i = 0; i < run->dumps->len; i++) print_dump(run, &g_array_index(run->dumps, Dump, i), out);
    if (run->dumps_left_out)
        print_line(out, NULL,
                   arena_printf(run->arena, "%" PRIu64 " dumps from the middle of the run are left out",
                                run->dumps_left_out));
    const char *cached = cached_text(run);
    if (cached) print_line(out, NULL, cached);
    memory_text_render(confirmation, out);
}
