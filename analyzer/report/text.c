// The default format: each finding with its source line, its story in a few lines, and what to change.
// The fields that one destructor leaves out form one block, since they are mended in one place.
#include "report/excerpt.h"
#include "report/formats.h"
#include "report/order.h"

#include <string.h>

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

// ---- The fields that one destructor leaves out

// Several functions may fill the same field, which still needs only one release.
static GPtrArray *lines_to_add(const GPtrArray *findings) {
    GPtrArray *lines = g_ptr_array_new();
    for (size_t i = 0; i < findings->len; i++) {
        const char *line = ((const Finding *)findings->pdata[i])->omission.line_to_add;
        if (line && !g_ptr_array_find_with_equal_func(lines, line, g_str_equal, NULL))
            g_ptr_array_add(lines, (void *)line);
    }
    return lines;
}

static size_t count_fields(const GPtrArray *findings) {
    g_autoptr(GHashTable) fields = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        const char *field = finding->omission.line_to_add ? finding->omission.line_to_add : finding->message;
        g_hash_table_add(fields, (void *)field);
    }
    return g_hash_table_size(fields);
}

// The heading has named the destructor, so a field's line needs only what its message says after that.
static const char *message_after_destructor(const Finding *finding) {
    g_autofree char *name = g_strdup_printf("`%s`", finding->omission.destructor);
    const char *at = strstr(finding->message, name);
    return at ? at + strlen(name) : "";
}

static void print_omitted_field(Page *page, const Finding *finding, bool is_alone) {
    g_autofree char *place = location_for_display(finding->where, page->folder);
    const char *contents = is_alone ? "" : message_after_destructor(finding);
    g_autofree char *entry = g_strdup_printf("`%s` is filled at %s%s", finding->subject, place, contents);
    print_note(page, entry);
    for (size_t i = 0; is_alone && i < finding->note_count; i++) print_note(page, finding->notes[i]);
    if (!finding->omission.line_to_add && finding->help) print_help(page, finding->help);
}

static void print_lines_to_add(Page *page, const char *destructor, const GPtrArray *lines) {
    if (!lines->len) return;
    g_autofree char *help = g_strdup_printf("add to `%s`:", destructor);
    print_help(page, help);
    for (size_t i = 0; i < lines->len; i++) {
        append_styled(page->out, STYLE_GREEN, "%*s +     %s", page->gutter, "",
                      (const char *)lines->pdata[i]);
        end_line(page->out);
    }
}

static void print_omissions(Page *page, const GPtrArray *findings) {
    const Finding *first = findings->pdata[0];
    size_t fields = count_fields(findings);
    bool is_alone = findings->len == 1;
    g_autofree char *tally = g_strdup_printf("`%s` leaves %zu field%s unreleased", first->omission.destructor,
                                             fields, plural(fields));
    begin_block(page, first->level, first->rule, is_alone ? first->message : tally, first->omission.where);
    print_snippet(page, first->omission.where, 0, first->level, NULL);
    for (size_t i = 0; i < findings->len; i++) print_omitted_field(page, findings->pdata[i], is_alone);
    g_autoptr(GPtrArray) lines = lines_to_add(findings);
    print_lines_to_add(page, first->omission.destructor, lines);
}

// ---- Blocks

static bool share_a_block(const Finding *a, const Finding *b) {
    return g_strcmp0(a->omission.destructor, b->omission.destructor) == 0 && a->level == b->level &&
           strcmp(a->rule->id, b->rule->id) == 0 &&
           location_compare(a->omission.where, b->omission.where) == 0;
}

static GPtrArray *block_for(GPtrArray *blocks, const Finding *finding) {
    for (size_t i = 0; finding->omission.destructor && i < blocks->len; i++) {
        GPtrArray *block = blocks->pdata[i];
        if (share_a_block(block->pdata[0], finding)) return block;
    }
    GPtrArray *block = g_ptr_array_new();
    g_ptr_array_add(blocks, block);
    return block;
}

static Location heading_place(const GPtrArray *block) {
    const Finding *first = block->pdata[0];
    return first->omission.destructor ? first->omission.where : first->where;
}

static int compare_blocks(const void *a, const void *b) {
    return location_compare(heading_place(*(GPtrArray *const *)a), heading_place(*(GPtrArray *const *)b));
}

// Returns arrays of the findings that are printed together, in the order of the places that they show.
static GPtrArray *gather_blocks(const Report *report, bool show_notes) {
    GPtrArray *blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < report->finding_count; i++) {
        const Finding *finding = &report->findings[i];
        if (finding->level != LEVEL_NOTE || show_notes)
            g_ptr_array_add(block_for(blocks, finding), (void *)finding);
    }
    g_ptr_array_sort(blocks, compare_blocks); // stable
    return blocks;
}

void text_render(const Report *report, bool show_notes, Printer *out) {
    g_autoptr(Sources) sources = sources_new();
    g_autofree char *folder = resolved_folder(NULL);
    g_autoptr(GPtrArray) blocks = gather_blocks(report, show_notes);
    Page page = {.out = out, .sources = sources, .folder = folder};
    for (size_t i = 0; i < blocks->len; i++) {
        const GPtrArray *block = blocks->pdata[i];
        const Finding *first = block->pdata[0];
        if (first->omission.destructor)
            print_omissions(&page, block);
        else
            print_finding(&page, first);
        end_line(out);
    }
}
