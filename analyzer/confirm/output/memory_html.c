// The HTML page's sections on running out of memory and on the peak.
#include "confirm/output/details.h"
#include "confirm/output/formats.h"
#include "confirm/output/markup.h"
#include "confirm/output/memory_words.h"

enum { LINES_SHOWN = 8, MOST_LINES = 200 };

typedef struct {
    GString *html;
    const Confirmation *confirmation;
    const char *folder;
} Section;

static void append_rows(const Section *section, const GArray *shares, size_t first, size_t end,
                        uint64_t total) {
    Execution *run = section->confirmation->run;
    html_append(section->html, "<table class=\"shares\">\n");
    for (size_t i = first; i < MIN(end, shares->len); i++) {
        const Share *share = &g_array_index(shares, Share, i);
        unsigned percent = percent_of(share->bytes, total);
        html_append(section->html,
                    "<tr><td>%s</td><td><span class=\"bar\"><span "
                    "style=\"width:%u%%\"></span></span>%u%%</td><td><b>%s</b>",
                    bytes_text(share->bytes).text, percent, percent,
                    line_text(run, share->line, section->folder));
        html_append_fate(section->html, fate_text(section->confirmation, share), share->result);
        html_append(section->html, " <span class=\"soft\">%s, %s</span></td></tr>\n",
                    buffers_text(share->count, share->line->kind).text, callers_text(run, share));
    }
    html_append(section->html, "</table>\n");
}

static void append_shares(const Section *section, const GArray *shares, uint64_t total) {
    append_rows(section, shares, 0, LINES_SHOWN, total);
    if (shares->len <= LINES_SHOWN) return;
    uint64_t rest = 0;
    for (size_t i = LINES_SHOWN; i < shares->len; i++) rest += g_array_index(shares, Share, i).bytes;
    html_append(section->html, "<details><summary>%s at %u more line%s</summary>\n", bytes_text(rest).text,
                shares->len - LINES_SHOWN, plural(shares->len - LINES_SHOWN));
    append_rows(section, shares, LINES_SHOWN, MOST_LINES, total);
    if (shares->len > MOST_LINES)
        html_append_element(section->html, "p", "soft", "`--format json` lists the rest.");
    html_append(section->html, "</details>\n");
}

static void append_shortage(const Section *section, const Shortage *shortage) {
    Execution *run = section->confirmation->run;
    g_autoptr(GArray) shares = shares_of_shortage(section->confirmation, shortage);
    g_autoptr(GPtrArray) details = shortage_details(run, shortage, shares);
    html_append(section->html, "<h2>Out of memory</h2>\n");
    html_append_element(section->html, "p", "evidence", shortage_text(run, shortage));
    html_append(section->html, "<ul>\n");
    for (size_t i = 0; i < details->len; i++)
        html_append_element(section->html, "li", "note", details->pdata[i]);
    html_append(section->html, "</ul>\n");
    append_shares(section, shares, shortage->held_bytes);
}

static void append_peak(const Section *section, const Peak *peak, bool is_highest) {
    Execution *run = section->confirmation->run;
    g_autoptr(GArray) shares = shares_of_peak(section->confirmation, peak);
    const char *kinds = kinds_text(run, shares);
    html_append(section->html, is_highest ? "<h2 id=\"peak\">At the peak</h2>\n" : "<details>");
    html_append_element(section->html, is_highest ? "p" : "summary", "note", peak_text(run, peak));
    if (kinds) html_append_element(section->html, "p", "soft", kinds);
    if (!peak_is_at_shortage(run, peak)) append_shares(section, shares, peak->most.bytes);
    if (!is_highest) html_append(section->html, "</details>\n");
}

void html_append_memory(GString *page, const Confirmation *confirmation, const char *folder) {
    const Section section = {page, confirmation, folder};
    const Execution *run = confirmation->run;
    g_autoptr(GPtrArray) shortages = shortages_to_show(run);
    for (size_t i = 0; i < shortages->len; i++) append_shortage(&section, shortages->pdata[i]);
    const Peak *highest = execution_peak(run);
    if (!highest) return;
    append_peak(&section, highest, true);
    for (size_t i = 0; i < run->peaks->len; i++) {
        const Peak *peak = run->peaks->pdata[i];
        if (peak != highest && peak->most.bytes) append_peak(&section, peak, false);
    }
    if (execution_is_simulated(run)) html_append_element(page, "p", "soft", SIMULATED_PEAK_CAVEAT);
}
