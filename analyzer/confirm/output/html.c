// The HTML format: one page that needs no script and no other file. Source lines are quoted in it, so that
// the links to them work wherever the page is sent.
#include "base/embedded.h"
#include "confirm/output/chart.h"
#include "confirm/output/details.h"
#include "confirm/output/formats.h"
#include "confirm/output/markup.h"
#include "report/excerpt.h"
#include "report/formats.h"

enum { CONTEXT_LINES = 3 };

const EmbeddedFile *embedded_page_style(void);

typedef struct {
    GString *html;
    const Confirmation *confirmation;
    Sources *sources;
    const char *folder;
    bool show_notes;
} Page;

// Findings put code in backticks.
static void append_prose(GString *html, const char *text) {
    g_auto(GStrv) pieces = g_strsplit(text, "`", -1);
    for (size_t i = 0; pieces[i]; i++) html_append(html, i % 2 ? "<code>%s</code>" : "%s", pieces[i]);
}

static void append_element(GString *html, const char *tag, const char *class, const char *text) {
    html_append(html, "<%s class=\"%s\">", tag, class);
    append_prose(html, text);
    html_append(html, "</%s>\n", tag);
}

// ---- Findings

static void append_source(Page *page, Location where, const char *caption, unsigned result, unsigned step) {
    g_autofree char *place =
        location_for_display((Location){.path = where.path, .line = where.line}, page->folder);
    html_append(page->html, "<figure id=\"source-%u-%u\"><figcaption><b>%s</b> ", result, step, place);
    if (caption) append_prose(page->html, caption);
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

static void append_result(Page *page, const Result *result, unsigned index) {
    Finding finding = finding_with_verdict(page->confirmation->run, result, false);
    const char *verdict = verdict_name(result->verdict);
    html_append(page->html,
                "<article id=\"result-%u\" class=\"%s\"><h3><span class=\"verdict\">%s</span> <span "
                "class=\"rule\">%s[%s]</span> ",
                index, verdict, verdict, level_name(finding.level), finding.rule->id);
    append_prose(page->html, finding.message);
    html_append(page->html, "</h3>\n");
    if (finding.where.path) append_source(page, finding.where, finding.label, index, 0);
    html_append(page->html, "<ul>\n");
    for (size_t i = 0; i < finding.note_count; i++)
        append_element(page->html, "li", i == result->finding.note_count ? "evidence" : "note",
                       finding.notes[i]);
    if (finding.help) append_element(page->html, "li", "help", finding.help);
    html_append(page->html, "</ul>\n");
    append_story(page, &finding, index);
    html_append(page->html, "</article>\n");
}

static void append_overview_row(Page *page, const Result *result, unsigned index) {
    const char *verdict = verdict_name(result->verdict);
    Location where = result->finding.where;
    g_autofree char *place =
        location_for_display((Location){.path = where.path, .line = where.line}, page->folder);
    html_append(
        page->html,
        "<tr class=\"%s\"><td><span class=\"verdict\">%s</span></td><td><a href=\"#result-%u\">%s</a></td>"
        "<td><a href=\"#source-%u-0\">%s</a></td><td>%s</td><td>%s</td><td>%s</td></tr>\n",
        verdict, verdict, index, result->finding.rule->id, index, place,
        result->bytes ? bytes_text(result->bytes).text : "-",
        result->bytes_per_iteration ? bytes_text(result->bytes_per_iteration).text : "-",
        result->delta.is_measured ? change_text(result->delta.measured).text : "-");
}

// Returns how many there were. The confirmed ones come first.
static size_t for_each_result(Page *page, void (*append)(Page *, const Result *, unsigned)) {
    const GArray *results = page->confirmation->results;
    size_t count = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        for (unsigned i = 0; i < results->len; i++) {
            const Result *result = &g_array_index(results, Result, i);
            if (result->verdict != verdict || !result_is_shown(result, page->show_notes)) continue;
            if (append) append(page, result, i);
            count++;
        }
    }
    return count;
}

static void append_overview(Page *page) {
    if (!for_each_result(page, NULL)) {
        if (execution_was_tracked(page->confirmation->run))
            html_append(page->html, "<p>There are no findings.</p>\n");
        return;
    }
    html_append(page->html, "<div class=\"wide\"><table "
                            "class=\"overview\"><tr><th>verdict</th><th>rule</th><th>line</th><th>bytes</th>"
                            "<th>per iteration</th><th>measured</th></tr>\n");
    for_each_result(page, append_overview_row);
    html_append(page->html, "</table></div>\n");
}

// ---- The run

static void append_phases(Page *page) {
    g_autoptr(GPtrArray) rows = phase_table(page->confirmation->run);
    html_append(page->html, "<h2>Phases</h2>\n<div class=\"wide\"><table class=\"phases\">\n");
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
    if (run->dumps->len) html_append(page->html, "<h2>Live buffers</h2>\n");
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
                        bytes_text(row->bytes).text, buffers_text(row->count, row->kind).text,
                        stack_text(run, row->stack));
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
    html_append(page->html, "</style></head><body>\n<h1>gpulint confirm</h1>\n<p class=\"summary\">%s</p>\n",
                execution_summary(run));
    if (execution_is_simulated(run)) append_element(page->html, "p", "banner", SIMULATED_BANNER);
    for (size_t i = 0; i < run->problems->len; i++) {
        const Problem *problem = &g_array_index(run->problems, Problem, i);
        append_element(page->html, "p", problem->is_error ? "problem error" : "problem", problem->text);
    }
    const Report *report = page->confirmation->report;
    if (report->gap_count)
        append_element(page->html, "p", "problem",
                       "some of the source was not analysed; `gpulint` says which on standard error");
}

char *confirm_html_render(const Confirmation *confirmation, bool show_notes) {
    g_autoptr(Sources) sources = sources_new();
    g_autofree char *folder = resolved_folder(confirmation->report->root);
    Page page = {g_string_new(NULL), confirmation, sources, folder, show_notes};
    append_heading(&page);
    append_overview(&page);
    html_append_chart(page.html, confirmation);
    if (execution_has_phases(confirmation->run)) append_phases(&page);
    const char *cached = cached_text(confirmation->run);
    if (cached) append_element(page.html, "p", "cached", cached);
    if (for_each_result(&page, NULL)) html_append(page.html, "<h2>Findings</h2>\n");
    for_each_result(&page, append_result);
    append_dumps(&page);
    html_append(page.html, "</body></html>\n");
    return g_string_free(page.html, FALSE);
}
