// The HTML format: one page that needs no script and no other file. Source lines are quoted in it, so that
// the links to them work wherever the page is sent.
#include "base/embedded.h"
#include "confirm/output/chart.h"
#include "confirm/output/details.h"
#include "confirm/output/formats.h"
#include "confirm/output/markup.h"
#include "report/excerpt.h"
#include "report/formats.h"

#include <string.h>

enum { CONTEXT_LINES = 3, FINDINGS_OPEN = 3 };

const EmbeddedFile *embedded_page_style(void);

typedef struct {
    GString *html;
    const Confirmation *confirmation;
    Sources *sources;
    const char *folder;
    bool show_notes;
} Page;

// ---- Findings

static void append_source(Page *page, Location where, const char *caption, unsigned result, unsigned step) {
    g_autofree char *place =
        location_for_display((Location){.path = where.path, .line = where.line}, page->folder);
    html_append(page->html, "<figure id=\"source-%u-%u\"><figcaption><b>%s</b> ", result, step, place);
    if (caption) html_append_prose(page->html, caption);
    html_append(page->html, "</figcaption><pre>");
    uint32_t context = step ? 1 : CONTEXT_LINES;
    for (uint32_t offset = 0; where.line && offset <= 2 * context; offset++) {
        uint32_t number = where.line + offset - context;
        SourceLine line;
        if (where.line + offset <= context || !sources_line(page->sources, where.path, number, &line))
            continue;
        g_autofree char *text = excerpt_of(line, 0, 0).text;
        html_append(page->html, "<span class=\"%s\"><i>%u</i>%s\n</span>",
                    number == where.line ? "line marked" : "line", number, text);
    }
    html_append(page->html, "</pre></figure>\n");
}

static void append_story(Page *page, const Finding *finding, unsigned index) {
    bool is_open = false;
    for (size_t i = 0; i < finding->trace_count; i++) {
        const TraceStep *step = &finding->trace[i];
        bool is_own_line =
            step->where.line == finding->where.line && g_strcmp0(step->where.path, finding->where.path) == 0;
        if (!step->where.path || is_own_line || !(step->is_key || step->is_acquisition)) continue;
        if (!is_open) html_append(page->html, "<details><summary>Its other lines</summary>\n");
        is_open = true;
        append_source(page, step->where, step->text, index, (unsigned)i + 1);
    }
    if (is_open) html_append(page->html, "</details>\n");
}

static void append_result_heading(Page *page, const Result *result) {
    const Finding *finding = &result->finding;
    g_autofree char *place = location_for_display(
        (Location){.path = finding->where.path, .line = finding->where.line}, page->folder);
    html_append(page->html, "<summary><span class=\"bytes\">%s</span><span class=\"what\">",
                result->bytes ? bytes_text(result->bytes).text : "-");
    html_append_prose(page->html, finding->message);
    html_append(page->html, " <span class=\"soft\">%s, %s[%s]", place, level_name(finding->level),
                finding->rule->id);
    if (result->bytes_per_iteration)
        html_append(page->html, ", %s more each time", bytes_text(result->bytes_per_iteration).text);
    html_append(page->html, "</span></span></summary>\n");
}

// The link's target is inside the fold, so that following a link opens it.
static void append_result(Page *page, const Result *result, bool is_open) {
    unsigned index = (unsigned)(result - &g_array_index(page->confirmation->results, Result, 0));
    Finding finding = finding_with_verdict(page->confirmation->run, result, false);
    html_append(page->html, "<details class=\"finding %s\"%s>", verdict_name(result->verdict),
                is_open ? " open" : "");
    append_result_heading(page, result);
    html_append(page->html, "<article id=\"result-%u\">\n", index);
    if (finding.where.path) append_source(page, finding.where, finding.label, index, 0);
    html_append(page->html, "<ul>\n");
    for (size_t i = 0; i < finding.note_count; i++)
        html_append_element(page->html, "li", i == result->finding.note_count ? "evidence" : "note",
                            finding.notes[i]);
    if (finding.help) html_append_element(page->html, "li", "help", finding.help);
    html_append(page->html, "</ul>\n");
    append_story(page, &finding, index);
    html_append(page->html, "</article></details>\n");
}

// Only the confirmed ones are unfolded.
static void append_results(Page *page, Verdict verdict) {
    static const char *const captions[VERDICT_COUNT] = {
        [VERDICT_NOT_REPRODUCED] = "not reproduced: the line ran, and the fault did not happen",
        [VERDICT_NOT_EXERCISED] = "not exercised: this run cannot tell"};
    g_autoptr(GPtrArray) results = results_by_bytes(page->confirmation, verdict, page->show_notes);
    if (!results->len) return;
    bool is_folded = verdict != VERDICT_CONFIRMED;
    if (is_folded)
        html_append(page->html, "<details class=\"group\"><summary>%u %s</summary>\n", results->len,
                    captions[verdict]);
    else
        html_append(page->html, "<h2 id=\"confirmed\">%u confirmed, by bytes</h2>\n", results->len);
    for (size_t i = 0; i < results->len; i++)
        append_result(page, results->pdata[i], !is_folded && i < FINDINGS_OPEN);
    if (is_folded) html_append(page->html, "</details>\n");
}

// ---- The run

static void append_phases(Page *page) {
    g_autoptr(GPtrArray) rows = phase_table(page->confirmation->run);
    html_append(page->html, "<h2 id=\"phases\">Phases</h2>\n<div class=\"wide\"><table class=\"phases\">\n");
    for (size_t i = 0; i < rows->len; i++) {
        html_append(page->html, "<tr>");
        for (char **cell = rows->pdata[i]; *cell; cell++)
            html_append(page->html, i ? "<td>%s</td>" : "<th>%s</th>", *cell);
        html_append(page->html, "</tr>\n");
    }
    html_append(page->html, "</table></div>\n");
}

static void append_dumps(Page *page) {
    Execution *run = page->confirmation->run;
    if (run->dumps->len) html_append(page->html, "<h2 id=\"dumps\">Live buffers</h2>\n");
    for (size_t i = 0; i < run->dumps->len; i++) {
        const Dump *dump = &g_array_index(run->dumps, Dump, i);
        html_append(
            page->html,
            "<details><summary><b>%s</b>, %s: %s, %s</summary><div class=\"wide\"><table class=\"dump\">\n",
            dump->label, process_text(dump->process).text, buffers_text(dump->count, KIND_COUNT).text,
            bytes_text(dump->bytes).text);
        for (size_t j = 0; j < dump->row_count; j++) {
            const DumpRow *row = &dump->rows[j];
            html_append(page->html, "<tr><td>%s</td><td>%s</td><td>%s</td></tr>\n",
                        bytes_text(row->bytes).text, dump_row_text(row).text, stack_text(run, row->stack));
        }
        html_append(page->html, "</table></div></details>\n");
    }
}

static void append_heading(Page *page) {
    Execution *run = page->confirmation->run;
    html_append(page->html,
                "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
                "'unsafe-inline'\">\n"
                "<title>gpulint confirm%s</title>\n<style>\n",
                execution_is_simulated(run) ? " (simulated)" : "");
    g_string_append(page->html, embedded_page_style()->text);
    html_append(page->html, "</style></head><body>\n");
}

static void append_problems(Page *page, bool are_errors) {
    const GArray *problems = page->confirmation->run->problems;
    for (size_t i = 0; i < problems->len; i++) {
        const Problem *problem = &g_array_index(problems, Problem, i);
        if (problem->is_error == are_errors)
            html_append_element(page->html, "p", are_errors ? "problem error" : "problem", problem->text);
    }
}

static void append_verdict(Page *page) {
    Execution *run = page->confirmation->run;
    const char *mood = NULL, *headline = confirmation_headline(page->confirmation, &mood);
    html_append(page->html,
                "<header class=\"%s\"><h1>%s</h1>\n<p class=\"soft\">gpulint confirm: %s</p></header>\n",
                mood, headline, execution_summary(run));
    if (execution_is_simulated(run)) html_append_element(page->html, "p", "banner", SIMULATED_BANNER);
    append_problems(page, true);
}

static void append_notices(Page *page) {
    bool has_gaps = page->confirmation->report->gap_count > 0, has_any = has_gaps;
    const GArray *problems = page->confirmation->run->problems;
    for (size_t i = 0; i < problems->len; i++) has_any |= !g_array_index(problems, Problem, i).is_error;
    if (has_any) html_append(page->html, "<h2 id=\"notices\">Notices</h2>\n");
    append_problems(page, false);
    if (has_gaps)
        html_append_element(page->html, "p", "problem",
                            "some of the source was not analysed; `gpulint` says which on standard error");
}

// Links to the sections that the page turned out to have.
static void insert_contents(GString *html, size_t position) {
    static const char *const ids[] = {"timeline", "peak", "confirmed", "phases", "dumps", "notices"};
    g_autoptr(GString) links = g_string_new("<nav>");
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        g_autofree char *heading = g_strdup_printf("<h2 id=\"%s\">", ids[i]);
        if (strstr(html->str + position, heading))
            html_append(links, "<a href=\"#%s\">%s</a> ", ids[i], ids[i]);
    }
    g_string_insert(html, (gssize)position, g_string_append(links, "</nav>\n")->str);
}

char *confirm_html_render(const Confirmation *confirmation, bool show_notes) {
    g_autoptr(Sources) sources = sources_new();
    g_autofree char *folder = resolved_folder(confirmation->report->root);
    Page page = {g_string_new(NULL), confirmation, sources, folder, show_notes};
    append_heading(&page);
    append_verdict(&page);
    size_t contents_at = page.html->len;
    html_append_chart(page.html, confirmation, folder);
    html_append_memory(page.html, confirmation, folder);
    const char *cached = cached_text(confirmation->run);
    if (cached) html_append_element(page.html, "p", "cached", cached);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) append_results(&page, verdict);
    if (execution_has_phases(confirmation->run)) append_phases(&page);
    append_dumps(&page);
    append_notices(&page);
    insert_contents(page.html, contents_at);
    html_append(page.html, "</body></html>\n");
    return g_string_free(page.html, FALSE);
}
