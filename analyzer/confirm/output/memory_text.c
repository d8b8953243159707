// The text format's sections on the peak and on running out of memory.
#include "confirm/output/details.h"
#include "confirm/output/formats.h"
#include "confirm/output/memory_words.h"

#include <string.h>

enum { LINES_SHOWN = 10, OTHER_PEAKS_SHOWN = 8, WIDEST_PLACE = 48 };

static void print_remark(Printer *out, const char *text) {
    if (!text) return;
    append_styled(out, STYLE_BLUE, "  =");
    append_styled(out, NULL, " %s", text);
    end_line(out);
}

static void print_shares(const Confirmation *confirmation, const GArray *shares, uint64_t total,
                         Printer *out) {
    Execution *run = confirmation->run;
    g_autofree char *folder = resolved_folder(NULL);
    size_t shown = MIN(shares->len, LINES_SHOWN), place_width = 0, count_width = 0;
    const Share *rows = (const Share *)(const void *)shares->data;
    for (size_t i = 0; i < shown; i++) {
        place_width = MAX(place_width, MIN(strlen(line_text(run, rows[i].line, folder)), WIDEST_PLACE));
        count_width = MAX(count_width, strlen(buffers_text(rows[i].count, rows[i].line->kind).text));
    }
    uint64_t rest = total;
    for (size_t i = 0; i < shown; i++) {
        const char *fate = fate_text(confirmation, &rows[i]);
        append_styled(out, NULL, "  %10s %3u%%  %-*s  %-*s  %s", bytes_text(rows[i].bytes).text,
                      percent_of(rows[i].bytes, total), (int)count_width,
                      buffers_text(rows[i].count, rows[i].line->kind).text, (int)place_width,
                      line_text(run, rows[i].line, folder), callers_text(run, &rows[i]));
        if (fate) append_styled(out, STYLE_YELLOW, "  (%s)", fate);
        end_line(out);
        rest -= rows[i].bytes;
    }
    if (shown == shares->len) return;
    append_styled(out, NULL, "  %10s %3u%%  at %zu more line%s", bytes_text(rest).text,
                  percent_of(rest, total), shares->len - shown, plural(shares->len - shown));
    end_line(out);
}

static void print_heading(Printer *out, const char *style, const char *title, const char *text) {
    begin_section(out);
    append_styled(out, style, "%s:", title);
    append_styled(out, STYLE_BOLD, " %s", text);
    end_line(out);
}

static void print_other_peaks(Execution *run, const Peak *highest, Printer *out) {
    size_t count = 0;
    for (size_t i = 0; i < run->peaks->len; i++) {
        const Peak *peak = run->peaks->pdata[i];
        if (peak != highest && peak->most.bytes && ++count <= OTHER_PEAKS_SHOWN)
            print_remark(out, arena_printf(run->arena, "also at most %s", peak_text(run, peak)));
    }
    if (count > OTHER_PEAKS_SHOWN)
        print_remark(out, arena_printf(run->arena, "and %zu more, which --format json lists",
                                       count - OTHER_PEAKS_SHOWN));
}

static void print_peak(const Confirmation *confirmation, const Peak *peak, Printer *out) {
    Execution *run = confirmation->run;
    g_autoptr(GArray) shares = shares_of_peak(confirmation, peak);
    print_heading(out, STYLE_CYAN, "peak", peak_text(run, peak));
    if (!peak_is_at_shortage(run, peak)) print_shares(confirmation, shares, peak->most.bytes, out);
    print_remark(out, kinds_text(run, shares));
    print_other_peaks(run, peak, out);
    if (execution_is_simulated(run)) print_remark(out, SIMULATED_PEAK_CAVEAT);
}

static void print_shortage(const Confirmation *confirmation, const Shortage *shortage, Printer *out) {
    g_autoptr(GArray) shares = shares_of_shortage(confirmation, shortage);
    g_autoptr(GPtrArray) details = shortage_details(confirmation->run, shortage, shares);
    print_heading(out, STYLE_RED, "out of memory", shortage_text(confirmation->run, shortage));
    for (size_t i = 0; i < details->len; i++) print_remark(out, details->pdata[i]);
    print_shares(confirmation, shares, shortage->held_bytes, out);
}

void memory_text_render(const Confirmation *confirmation, Printer *out) {
    const Peak *peak = execution_peak(confirmation->run);
    if (peak) print_peak(confirmation, peak, out);
    g_autoptr(GPtrArray) shortages = shortages_to_show(confirmation->run);
    for (size_t i = 0; i < shortages->len; i++) print_shortage(confirmation, shortages->pdata[i], out);
}
