// Draws device memory over time as SVG: the largest of the user's lines stacked up, the measured memory as a
// line over them, the peak, and the phases above. The plot stretches to the page's width and the labels do
// not, so they are placed by percentages. Colours come from page.css.
#include "confirm/output/chart.h"

#include "confirm/output/details.h"
#include "confirm/output/markup.h"
#include "confirm/output/memory_words.h"
#include "report/words.h"

enum { BANDS = 7, TOP = 44, PHASE_HEIGHT = 20, HEIGHT = 240, BOTTOM = 24, GRID_LINES = 4 };

typedef struct {
    const UserLine *line; // NULL for all the smaller ones together
    int64_t levels[TIMELINE_SLOTS];
    int64_t peak;
    Share share; // for its fate
} Band;

typedef struct {
    GString *html;
    const Confirmation *confirmation;
    Execution *run;
    const char *folder;
    int64_t top_bytes;
} Chart;

// Adds the running sum of the changes to the levels, and returns the highest of those.
static int64_t accumulate(const int64_t *changes, int64_t *levels) {
    int64_t level = 0, peak = 0;
    for (size_t slot = 0; slot < TIMELINE_SLOTS; slot++) {
        levels[slot] += level += changes[slot];
        peak = MAX(peak, levels[slot]);
    }
    return peak;
}

static int compare_bands(const void *left, const void *right) {
    const Band *a = left, *b = right;
    return (a->peak < b->peak) - (a->peak > b->peak);
}

static Band *band_for(GArray *bands, GHashTable *indices, const UserLine *line) {
    if (!g_hash_table_contains(indices, line)) {
        g_hash_table_insert(indices, (void *)line, GUINT_TO_POINTER(bands->len));
        g_array_append_vals(bands, &(Band){line, .share.result = -1}, 1);
    }
    return &g_array_index(bands, Band, GPOINTER_TO_UINT(g_hash_table_lookup(indices, line)));
}

static void merge_smaller(GArray *bands) {
    if (bands->len <= BANDS + 1) return;
    Band *rest = &g_array_index(bands, Band, BANDS);
    for (size_t i = BANDS + 1; i < bands->len; i++)
        for (size_t slot = 0; slot < TIMELINE_SLOTS; slot++)
            rest->levels[slot] += g_array_index(bands, Band, i).levels[slot];
    rest->line = NULL;
    rest->share = (Share){.count = bands->len - BANDS, .result = -1};
    g_array_set_size(bands, BANDS + 1);
}

static GArray *gather_bands(const Confirmation *confirmation) {
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) stacks = g_hash_table_new(NULL, NULL);
    GArray *bands = g_array_new(FALSE, FALSE, sizeof(Band));
    for (size_t i = 0; i < confirmation->run->origins->len; i++) {
        const Origin *origin = confirmation->run->origins->pdata[i];
        if (!origin->stack->timeline) continue;
        Band *band = band_for(bands, indices, origin->stack->user_line);
        if (g_hash_table_add(stacks, origin->stack))
            band->peak = accumulate(origin->stack->timeline, band->levels);
        int result = confirmation_blame(confirmation, origin);
        if (result >= 0 && g_array_index(confirmation->results, Result, result).verdict == VERDICT_CONFIRMED)
            band->share.result = result;
        band->share.is_cache |= origin->backs_pool;
    }
    g_array_sort(bands, compare_bands);
    merge_smaller(bands);
    return bands;
}

// ---- Drawing

static Words percent_at(size_t slot) {
    Words words;
    g_snprintf(words.text, sizeof words.text, "%zu.%02zu%%", slot * 100 / TIMELINE_SLOTS,
               slot * 10000 / TIMELINE_SLOTS % 100);
    return words;
}

static int y_of(const Chart *chart, int64_t bytes) {
    return TOP + HEIGHT -
           (int)((double)CLAMP(bytes, 0, chart->top_bytes) / (double)chart->top_bytes * HEIGHT + 0.5);
}

// A grid line's distance, as 1 or 1.5 times a power of two, so that the labels are round.
static int64_t round_top(int64_t peak) {
    int64_t step = 2;
    while (step * GRID_LINES < peak && step < INT64_MAX / 16) step *= 2;
    return (step / 4 * 3 * GRID_LINES >= peak && step > 2 ? step / 4 * 3 : step) * GRID_LINES;
}

static void append_staircase(const Chart *chart, const int64_t *levels) {
    html_append(chart->html, "M0 %d", y_of(chart, 0));
    for (unsigned slot = 0; slot < TIMELINE_SLOTS; slot++)
        if (slot == 0 || levels[slot] != levels[slot - 1])
            html_append(chart->html, "H%uV%d", slot, y_of(chart, levels[slot]));
    html_append(chart->html, "H%d", TIMELINE_SLOTS);
}

// One line may acquire several kinds of memory.
static const char *band_label(const Chart *chart, const Band *band) {
    Arena *arena = chart->run->arena;
    if (!band->line) return arena_printf(arena, "%zu other lines", (size_t)band->share.count);
    const char *place = line_text(chart->run, band->line, chart->folder);
    return band->line->kind == KIND_DEVICE
               ? place
               : arena_printf(arena, "%s (%ss)", place, kind_noun(band->line->kind));
}

// Each band is drawn down to the axis, the highest first, and the lower ones cover it.
static void draw_plot(const Chart *chart, const GArray *bands, int64_t *totals, const int64_t *measured) {
    html_append(chart->html, "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">\n", TIMELINE_SLOTS,
                TOP + HEIGHT + BOTTOM);
    for (unsigned i = bands->len; i-- > 0;) {
        const Band *band = &g_array_index(bands, Band, i);
        html_append(chart->html, "<path class=\"band-%u\" d=\"", i);
        append_staircase(chart, totals);
        html_append(chart->html, "V%dZ\"><title>%s</title></path>\n", y_of(chart, 0),
                    band_label(chart, band));
        for (size_t slot = 0; slot < TIMELINE_SLOTS; slot++) totals[slot] -= band->levels[slot];
    }
    if (measured) {
        html_append(chart->html, "<path class=\"reading\" d=\"");
        append_staircase(chart, measured);
        html_append(chart->html, "\"/>\n");
    }
    html_append(chart->html, "</svg>\n");
}

// An inner svg clips the name to its stretch.
static void draw_phases(const Chart *chart) {
    const Phase *const *starts = chart->run->timeline.phases;
    unsigned count = 0;
    for (size_t first = 0, end = 1; first < TIMELINE_SLOTS; first = end++) {
        const Phase *phase = starts[first];
        while (end < TIMELINE_SLOTS && (!starts[end] || starts[end] == phase)) end++;
        if (!phase || !phase->name) continue;
        html_append(chart->html,
                    "<svg x=\"%s\" width=\"%s\" height=\"%d\"><title>%s</title><rect class=\"phase-%u\" "
                    "width=\"100%%\" height=\"100%%\"/><text x=\"4\" y=\"14\">%s</text></svg>\n",
                    percent_at(first).text, percent_at(end - first).text, PHASE_HEIGHT, phase->name,
                    count++ % 2, phase->name);
        html_append(chart->html, "<line class=\"boundary\" x1=\"%s\" x2=\"%s\" y2=\"%d\"/>\n",
                    percent_at(first).text, percent_at(first).text, TOP + HEIGHT);
    }
}

static void draw_axes(const Chart *chart) {
    static const char *const anchors[] = {"start", "middle", "end"};
    const Timeline *timeline = &chart->run->timeline;
    double seconds = (double)(timeline->end_time - timeline->start_time) / 1e9;
    for (int line = 0; line <= GRID_LINES; line++) {
        int64_t bytes = chart->top_bytes / GRID_LINES * line;
        int y = y_of(chart, bytes);
        html_append(chart->html,
                    "<line class=\"grid\" x2=\"100%%\" y1=\"%d\" y2=\"%d\"/><text x=\"-8\" y=\"%d\" "
                    "text-anchor=\"end\">%s</text>\n",
                    y, y, y + 4, line ? bytes_text(bytes).text : "0");
    }
    for (size_t half = 0; half < G_N_ELEMENTS(anchors); half++) {
        double time = seconds * (double)half / 2;
        g_autofree char *label =
            seconds < 1 ? g_strdup_printf("%.3g ms", time * 1000) : g_strdup_printf("%.1f s", time);
        html_append(chart->html, "<text x=\"%s\" y=\"%d\" text-anchor=\"%s\">%s</text>\n",
                    percent_at(half * TIMELINE_SLOTS / 2).text, TOP + HEIGHT + 18, anchors[half], label);
    }
}

// The label stands above the plot, where nothing can cross it.
static void draw_peak(const Chart *chart, const Peak *peak, const int64_t *totals) {
    const Timeline *timeline = &chart->run->timeline;
    size_t slot = MIN(timeline_slot(timeline, peak->moment.time), TIMELINE_SLOTS - 1);
    int y = y_of(chart, totals[slot]);
    Words x = percent_at(slot);
    bool is_late = slot > TIMELINE_SLOTS / 2;
    html_append(chart->html,
                "<line class=\"peak\" x1=\"%s\" x2=\"%s\" y1=\"%d\" y2=\"%d\"/><circle class=\"peak\" "
                "cx=\"%s\" cy=\"%d\" r=\"4\"/>"
                "<text class=\"peak\" x=\"%s\" dx=\"%d\" y=\"%d\" text-anchor=\"%s\">peak %s</text>\n",
                x.text, x.text, TOP - 16, TOP + HEIGHT, x.text, y, x.text, is_late ? -6 : 6, TOP - 6,
                is_late ? "end" : "start", bytes_text(peak->most.bytes).text);
}

static bool sums_several_devices(const Execution *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->peaks->len; i++)
        count += ((const Peak *)run->peaks->pdata[i])->device != PINNED_MEMORY;
    return count > 1;
}

static void append_legend(const Chart *chart, const GArray *bands, TraceSource source) {
    html_append(chart->html, "<ul class=\"legend\">\n");
    for (unsigned i = 0; i < bands->len; i++) {
        const Band *band = &g_array_index(bands, Band, i);
        html_append(chart->html, "<li><span class=\"key band-%u\"></span>%s", i, band_label(chart, band));
        html_append_fate(chart->html, fate_text(chart->confirmation, &band->share), band->share.result);
        html_append(chart->html, "</li>\n");
    }
    if (source != SOURCE_COUNT)
        html_append(chart->html,
                    "<li><span class=\"key reading\"></span>%s, as measured from its first reading%s</li>\n",
                    reading_text(chart->run, source).text,
                    source == SOURCE_HOST ? "" : "; the driver moves it in pages of 2 MiB");
    if (sums_several_devices(chart->run))
        html_append(
            chart->html,
            "<li>The chart adds up all processes and devices; the peak is the highest of any one.</li>\n");
    html_append(chart->html, "</ul>\n");
}

void html_append_chart(GString *page, const Confirmation *confirmation, const char *folder) {
    Execution *run = confirmation->run;
    const Peak *peak = execution_peak(run);
    if (!peak) return;
    g_autoptr(GArray) bands = gather_bands(confirmation);
    TraceSource source = execution_main_source(run);
    int64_t totals[TIMELINE_SLOTS] = {0}, measured[TIMELINE_SLOTS] = {0};
    int64_t most = source == SOURCE_COUNT ? 0 : accumulate(run->timeline.measured[source], measured);
    for (size_t slot = 0; slot < TIMELINE_SLOTS; slot++) {
        for (size_t i = 0; i < bands->len; i++) totals[slot] += g_array_index(bands, Band, i).levels[slot];
        most = MAX(most, totals[slot]);
    }

    Chart chart = {page, confirmation, run, folder, round_top(most)};
    g_autofree int64_t *remaining = g_memdup2(totals, sizeof totals);
    html_append(
        page,
        "<h2 id=\"timeline\">Memory over time</h2>\n<div class=\"chart\"><svg width=\"100%%\" height=\"%d\" "
        "role=\"img\" aria-label=\"Live device memory by line\">\n",
        TOP + HEIGHT + BOTTOM);
    draw_axes(&chart);
    draw_plot(&chart, bands, remaining, source == SOURCE_COUNT ? NULL : measured);
    draw_phases(&chart);
    draw_peak(&chart, peak, totals);
    html_append(page, "</svg></div>\n");
    append_legend(&chart, bands, source);
}
