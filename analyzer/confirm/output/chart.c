// Draws memory over time as SVG: the live bytes of the largest call sites stacked up, the measured memory as
// a line over them, and the phases as bands behind. Colours come from page.css.
#include "confirm/output/chart.h"

#include "confirm/output/details.h"
#include "confirm/output/markup.h"
#include "report/words.h"

enum {
    BANDS = 7,
    SLOT_WIDTH = 4,
    LEFT = 80,
    TOP = 26,
    HEIGHT = 280,
    BOTTOM = 28,
    RIGHT = 12,
    GRID_LINES = 4
};
enum { PLOT_WIDTH = TIMELINE_SLOTS * SLOT_WIDTH, LETTER_WIDTH = 8 };

typedef struct {
    const Stack *stack; // NULL for all the smaller ones together
    int64_t levels[TIMELINE_SLOTS];
    int64_t peak;
    int result; // the index of the one that it confirms, or -1
} Band;

typedef struct {
    GString *html;
    Execution *run;
    int64_t top_bytes;
} Chart;

static int64_t accumulate(const int64_t *changes, int64_t *levels) {
    int64_t level = 0, peak = 0;
    for (size_t slot = 0; slot < TIMELINE_SLOTS; slot++) {
        levels[slot] = level += changes[slot];
        peak = MAX(peak, level);
    }
    return peak;
}

// Leaks come first, and so lie at the bottom, where their slope is easiest to see.
static int compare_bands(const void *left, const void *right) {
    const Band *a = left, *b = right;
    if ((a->result < 0) != (b->result < 0)) return a->result < 0 ? 1 : -1;
    return (a->peak < b->peak) - (a->peak > b->peak);
}

static GHashTable *results_by_stack(const GArray *results) {
    GHashTable *indices = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        for (size_t j = 0; result->verdict == VERDICT_CONFIRMED && result_is_shown(result, false) &&
                           j < result->origins->len;
             j++) {
            const Origin *origin = result->origins->pdata[j];
            if (origin->lost_count) g_hash_table_insert(indices, origin->stack, GUINT_TO_POINTER(i + 1));
        }
    }
    return indices;
}

static GArray *gather_bands(const Confirmation *confirmation) {
    g_autoptr(GHashTable) indices = results_by_stack(confirmation->results);
    GArray *bands = g_array_new(FALSE, FALSE, sizeof(Band));
    for (size_t i = 0; i < confirmation->run->stacks->len; i++) {
        const Stack *stack = confirmation->run->stacks->pdata[i];
        Band band = {stack, .result = GPOINTER_TO_INT(g_hash_table_lookup(indices, stack)) - 1};
        if (stack->timeline) band.peak = accumulate(stack->timeline, band.levels);
        if (band.peak > 0) g_array_append_val(bands, band);
    }
    g_array_sort(bands, compare_bands);
    if (bands->len <= BANDS + 1) return bands;
    Band *rest = &g_array_index(bands, Band, BANDS);
    for (size_t i = BANDS + 1; i < bands->len; i++)
        for (size_t slot = 0; slot < TIMELINE_SLOTS; slot++)
            rest->levels[slot] += g_array_index(bands, Band, i).levels[slot];
    rest->stack = NULL;
    return g_array_set_size(bands, BANDS + 1);
}

// ---- Drawing

static int x_of(size_t slot) { return LEFT + (int)slot * SLOT_WIDTH; }

static int y_of(const Chart *chart, int64_t bytes) {
    return TOP + HEIGHT -
           (int)((double)CLAMP(bytes, 0, chart->top_bytes) / (double)chart->top_bytes * HEIGHT);
}

// A grid line's distance, as 1 or 1.5 times a power of two, so that the labels are round.
static int64_t round_top(int64_t peak) {
    int64_t step = 2;
    while (step * GRID_LINES < peak && step < INT64_MAX / 16) step *= 2;
    return (step / 4 * 3 * GRID_LINES >= peak && step > 2 ? step / 4 * 3 : step) * GRID_LINES;
}

static void append_staircase(const Chart *chart, const int64_t *levels) {
    html_append(chart->html, "M%d %d", LEFT, y_of(chart, 0));
    for (size_t slot = 0; slot < TIMELINE_SLOTS; slot++)
        if (slot == 0 || levels[slot] != levels[slot - 1])
            html_append(chart->html, "H%dV%d", x_of(slot), y_of(chart, levels[slot]));
    html_append(chart->html, "H%d", x_of(TIMELINE_SLOTS));
}

static const char *band_label(Execution *run, const Band *band) {
    return band->stack ? stack_text(run, band->stack) : "all other call sites";
}

// Each band is drawn down to the axis, the highest first, and the lower ones cover it.
static void draw_bands(const Chart *chart, const GArray *bands, int64_t *totals) {
    for (unsigned i = bands->len; i-- > 0;) {
        const Band *band = &g_array_index(bands, Band, i);
        html_append(chart->html, "<path class=\"band-%u\" d=\"", i);
        append_staircase(chart, totals);
        html_append(chart->html, "V%dZ\"><title>%s</title></path>\n", y_of(chart, 0),
                    band_label(chart->run, band));
        for (size_t slot = 0; slot < TIMELINE_SLOTS; slot++) totals[slot] -= band->levels[slot];
    }
}

static void draw_phases(const Chart *chart) {
    const Phase *const *starts = chart->run->timeline.phases;
    unsigned count = 0;
    for (size_t first = 0, end = 1; first < TIMELINE_SLOTS; first = end++) {
        const Phase *phase = starts[first];
        while (end < TIMELINE_SLOTS && (!starts[end] || starts[end] == phase)) end++;
        if (!phase || !phase->name) continue;
        int width = x_of(end) - x_of(first);
        html_append(
            chart->html,
            "<rect class=\"phase-%u\" x=\"%d\" y=\"2\" width=\"%d\" height=\"%d\"><title>%s</title></rect>\n",
            count++ % 2, x_of(first), width, TOP - 6, phase->name);
        html_append(chart->html, "<path class=\"boundary\" d=\"M%d 2V%d\"/>\n", x_of(first), TOP + HEIGHT);
        g_autofree char *shown = report_printable(phase->name);
        g_autofree char *label =
            g_utf8_substring(shown, 0, MIN(g_utf8_strlen(shown, -1), width / LETTER_WIDTH));
        html_append(chart->html, "<text x=\"%d\" y=\"16\" text-anchor=\"middle\">%s</text>\n",
                    x_of(first) + width / 2, label);
    }
}

static void draw_axes(const Chart *chart) {
    const Timeline *timeline = &chart->run->timeline;
    double seconds = (double)(timeline->end_time - timeline->start_time) / 1e9;
    for (int line = 0; line <= GRID_LINES; line++) {
        int64_t bytes = chart->top_bytes / GRID_LINES * line;
        int y = y_of(chart, bytes), x = LEFT + PLOT_WIDTH * line / GRID_LINES;
        html_append(
            chart->html,
            "<path class=\"grid\" d=\"M%d %dh%d\"/><text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n",
            LEFT, y, PLOT_WIDTH, LEFT - 8, y + 4, line ? bytes_text(bytes).text : "0");
        double time = seconds * line / GRID_LINES;
        g_autofree char *label =
            seconds < 1 ? g_strdup_printf("%.3g ms", time * 1000) : g_strdup_printf("%.1f s", time);
        html_append(chart->html, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", x,
                    TOP + HEIGHT + 20, line == GRID_LINES ? "end" : "middle", label);
    }
}

static void append_legend(const Chart *chart, const GArray *bands, TraceSource source) {
    html_append(chart->html, "<ul class=\"legend\">\n");
    if (source != SOURCE_COUNT)
        html_append(chart->html,
                    "<li><span class=\"key reading\"></span>measured: %s, from its first reading%s</li>\n",
                    reading_text(chart->run, source).text,
                    chart->run->processes->len > 1 ? ", summed over the processes" : "");
    for (unsigned i = bands->len; i-- > 0;) {
        const Band *band = &g_array_index(bands, Band, i);
        html_append(chart->html, "<li><span class=\"key band-%u\"></span>%s", i,
                    band_label(chart->run, band));
        if (band->stack && band->result >= 0)
            html_append(chart->html, " <a href=\"#result-%d\">leaks</a>", band->result);
        html_append(chart->html, "</li>\n");
    }
    html_append(chart->html, "</ul>\n");
}

void html_append_chart(GString *page, const Confirmation *confirmation) {
    g_autoptr(GArray) bands = gather_bands(confirmation);
    Execution *run = confirmation->run;
    TraceSource source = execution_main_source(run);
    int64_t totals[TIMELINE_SLOTS] = {0}, measured[TIMELINE_SLOTS] = {0};
    int64_t peak = source == SOURCE_COUNT ? 0 : accumulate(run->timeline.measured[source], measured);
    for (size_t slot = 0; slot < TIMELINE_SLOTS; slot++) {
        for (size_t i = 0; i < bands->len; i++) totals[slot] += g_array_index(bands, Band, i).levels[slot];
        peak = MAX(peak, totals[slot]);
    }
    if (!peak) return;

    Chart chart = {page, run, round_top(peak)};
    html_append(page,
                "<h2>Memory over time</h2>\n<div class=\"wide\"><svg viewBox=\"0 0 %d %d\" role=\"img\" "
                "aria-label=\"Live memory by call site\">\n",
                LEFT + PLOT_WIDTH + RIGHT, TOP + HEIGHT + BOTTOM);
    draw_axes(&chart);
    draw_bands(&chart, bands, totals);
    draw_phases(&chart);
    if (source != SOURCE_COUNT) {
        html_append(page, "<path class=\"reading\" d=\"");
        append_staircase(&chart, measured);
        html_append(page, "\"/>\n");
    }
    html_append(page, "</svg></div>\n");
    append_legend(&chart, bands, source);
}
