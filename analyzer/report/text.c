// The default format: each finding with its source line, its story in a few lines, and what to change.
// Findings that share a cause form one block, since they are mended in one place.
#include "report/causes.h"
#include "report/excerpt.h"
#include "report/formats.h"

enum { NARROWEST_GUTTER = 2 };

typedef struct {
    Printer *out;
    Sources *sources;
    const char *folder; // that paths are relative to
    int gutter;         // the width of the current block's line numbers
} Page;

static void begin_block(Page *page, Level level, const RuleInfo *rule, const char *headline, Location where) {
    page->gutter = MAX(g_snprintf(NULL, 0, "%u", where.line), NARROWEST_GUTTER);
    append_styled(page->out, level_style(level), "%s[%s]", level_name(level), rule->id);
    append_styled(page->out, STYLE_BOLD, ": %s", headline);
    end_line(page->out);
    g_autofree char *place = location_for_display(where, page->folder);
    append_styled(page->out, STYLE_BLUE, "%*s-->", page->gutter, "");
    append_styled(page->out, NULL, " %s", place);
    end_line(page->out);
}

static void print_margin(Page *page, char sign) {
    append_styled(page->out, STYLE_BLUE, "%*s %c", page->gutter, "", sign);
}

static void print_source_line(Page *page, uint32_t number, const char *text) {
    append_styled(page->out, STYLE_BLUE, "%*u |", page->gutter, number);
    if (*text) append_styled(page->out, NULL, " %s", text);
    end_line(page->out);
}

static void print_context_line(Page *page, const char *path, uint32_t number, bool even_if_blank) {
    SourceLine line;
    if (!sources_line(page->sources, path, number, &line)) return;
    g_autofree char *text = excerpt_of(line, 0, 0).text;
    if (*text || even_if_blank) print_source_line(page, number, text);
}

// Shows the line `context` above the marked one, and what lies between if that is a single line.
static void print_context(Page *page, Location where, uint32_t context) {
    if (!context) return;
    uint32_t distance = where.line - context;
    print_context_line(page, where.path, context, false);
    if (distance == 2) print_context_line(page, where.path, context + 1, true);
    if (distance <= 2) return;
    append_styled(page->out, STYLE_BLUE, "...");
    end_line(page->out);
}

// Prints nothing if the file is no longer there. `context` is an earlier line, or 0.
static void print_snippet(Page *page, Location where, uint32_t context, Level level, const char *label) {
    SourceLine line;
    if (!sources_line(page->sources, where.path, where.line, &line)) return;
    print_margin(page, '|');
    end_line(page->out);
    print_context(page, where, context);

    size_t end = where.end_line > where.line ? line.length : source_line_offset(line, where.end_column);
    Excerpt excerpt = excerpt_of(line, source_line_offset(line, where.column), end);
    print_source_line(page, where.line, excerpt.text);
    g_free(excerpt.text);
    g_autofree char *carets = g_strnfill(excerpt.mark_width, '^');
    print_margin(page, '|');
    append_styled(page->out, NULL, " %*s", (int)excerpt.mark_start, "");
    append_styled(page->out, level_style(level), "%s%s%s", carets, label ? " " : "", label ? label : "");
    end_line(page->out);
}

static void print_note(Page *page, const char *note) {
    print_margin(page, '=');
    append_styled(page->out, NULL, " %s", note);
    end_line(page->out);
}

static void print_help(Page *page, const char *help) {
    print_margin(page, '=');
    append_styled(page->out, STYLE_BOLD, " help:");
    append_styled(page->out, NULL, " %s", help);
    end_line(page->out);
}

// The loop says more about a leak that grows than the line before it does.
static uint32_t context_line(const Finding *finding) {
    Location loop = finding->loop, where = finding->where;
    bool below_loop = finding->growth == GROWTH_PER_ITERATION && g_strcmp0(loop.path, where.path) == 0 &&
                      loop.line > 0 && loop.line < where.line;
    if (below_loop) return loop.line;
    return where.line ? where.line - 1 : 0;
}

static void print_finding(Page *page, const Finding *finding) {
    begin_block(page, finding->level, finding->rule, finding->message, finding->where);
    print_snippet(page, finding->where, context_line(finding), finding->level, finding->label);
    for (size_t i = 0; i < finding->note_count; i++) print_note(page, finding->notes[i]);
    if (finding->help) print_help(page, finding->help);
}

// ---- Findings that share a cause

// Several functions may fill the same field, which still needs only one release.
static void print_lines_to_add(Page *page, const GPtrArray *findings) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < findings->len; i++) {
        const Omission *omission = &((const Finding *)findings->pdata[i])->omission;
        if (!omission->line_to_add || !g_hash_table_add(seen, (char *)omission->line_to_add)) continue;
        g_autofree char *help = g_strdup_printf("add to `%s`:", omission->destructor);
        if (g_hash_table_size(seen) == 1) print_help(page, help);
        append_styled(page->out, STYLE_GREEN, "%*s +     %s", page->gutter, "", omission->line_to_add);
        end_line(page->out);
    }
}

static void print_lone_omission(Page *page, const GPtrArray *cause) {
    const Finding *finding = cause->pdata[0];
    begin_block(page, finding->level, finding->rule, finding->message, finding->omission.where);
    print_snippet(page, finding->omission.where, 0, finding->level, NULL);
    g_autofree char *place = location_for_display(finding->where, page->folder);
    g_autofree char *entry = g_strdup_printf("`%s` is filled at %s", finding->subject, place);
    print_note(page, entry);
    for (size_t i = 0; i < finding->note_count; i++) print_note(page, finding->notes[i]);
    if (!finding->omission.line_to_add && finding->help) print_help(page, finding->help);
    print_lines_to_add(page, cause);
}

static bool has_note(const Finding *finding, const char *note) {
    for (size_t i = 0; i < finding->note_count; i++)
        if (g_str_equal(finding->notes[i], note)) return true;
    return false;
}

static void print_common_notes(Page *page, const GPtrArray *cause) {
    const Finding *first = cause->pdata[0];
    for (size_t i = 0; i < first->note_count; i++) {
        guint sharing = 1;
        while (sharing < cause->len && has_note(cause->pdata[sharing], first->notes[i])) sharing++;
        if (sharing == cause->len) print_note(page, first->notes[i]);
    }
}

static void print_cause(Page *page, const GPtrArray *cause) {
    const Finding *first = cause->pdata[0];
    Location where = cause_place(cause);
    g_autofree char *headline = cause_headline(cause);
    begin_block(page, first->level, first->rule, headline, where);
    print_snippet(page, where, first->omission.destructor ? 0 : where.line - 1, first->level, NULL);
    for (guint i = 0; i < cause->len; i++) {
        g_autofree char *member = cause_member(cause->pdata[i], page->folder);
        print_note(page, member);
    }
    print_common_notes(page, cause);
    print_lines_to_add(page, cause);
    g_autoptr(GPtrArray) helps = cause_helps(cause);
    for (guint i = 0; !first->omission.line_to_add && i < helps->len; i++) print_help(page, helps->pdata[i]);
}

void text_render(const Report *report, bool show_notes, Printer *out) {
    g_autoptr(Sources) sources = sources_new();
    g_autofree char *folder = resolved_folder(NULL);
    g_autoptr(GPtrArray) causes = report_causes(report, show_notes);
    Page page = {.out = out, .sources = sources, .folder = folder};
    for (size_t i = 0; i < causes->len; i++) {
        const GPtrArray *cause = causes->pdata[i];
        const Finding *first = cause->pdata[0];
        if (cause->len > 1)
            print_cause(&page, cause);
        else if (first->omission.destructor)
            print_lone_omission(&page, cause);
        else
            print_finding(&page, first);
        end_line(out);
    }
}
