// Lays a line out in terminal columns, so that carets fall under the right characters whatever precedes them.
#include "report/excerpt.h"

#include "report/words.h"

#include <string.h>

enum { TAB_WIDTH = 4, WIDEST_LINE = 140, LEAD_IN = 40, REACH_BYTES = 2048 };

#define CUT "..."

static Glyph glyph_in_column(SourceLine line, size_t offset, size_t column) {
    if (line.text[offset] != '\t') return glyph_at(line.text + offset, line.length - offset);
    Glyph tab = {.bytes = 1, .width = TAB_WIDTH - column % TAB_WIDTH};
    memset(tab.shown, ' ', tab.width);
    return tab;
}

static size_t column_of(SourceLine line, size_t offset) {
    size_t column = 0;
    for (size_t at = 0; at < MIN(offset, line.length);) {
        Glyph glyph = glyph_in_column(line, at, column);
        at += glyph.bytes;
        column += glyph.width;
    }
    return column;
}

// Appends the characters that start in the columns from `*first` up to `*last`, and moves both to the
// edges of what was appended.
static void append_columns(GString *text, SourceLine line, size_t *first, size_t *last) {
    size_t column = 0;
    for (size_t at = 0; at < line.length;) {
        Glyph glyph = glyph_in_column(line, at, column);
        if (column >= *last && glyph.width) break;
        if (column >= *first)
            g_string_append(text, glyph.shown);
        else
            *first = MAX(*first, column + glyph.width);
        at += glyph.bytes;
        column += glyph.width;
    }
    *last = column;
}

Excerpt excerpt_of(SourceLine line, size_t start, size_t end) {
    while (line.length && g_ascii_isspace(line.text[line.length - 1])) line.length--;
    // Generated code may be one line with thousands of findings, so only what could be shown is laid out.
    size_t skipped = MIN(start, line.length) > REACH_BYTES ? MIN(start, line.length) - REACH_BYTES : 0;
    start -= skipped;
    end -= MIN(end, skipped);
    line.text += skipped;
    line.length = MIN(line.length - skipped, start + REACH_BYTES);
    size_t width = column_of(line, line.length);
    size_t mark_start = column_of(line, start), mark_end = column_of(line, end);
    size_t first =
        width > WIDEST_LINE && mark_end > WIDEST_LINE && mark_start > LEAD_IN ? mark_start - LEAD_IN : 0;
    size_t last = first + WIDEST_LINE;

    GString *text = g_string_new(first ? CUT : "");
    size_t margin = text->len;
    append_columns(text, line, &first, &last);
    if (last < width) g_string_append(text, CUT);
    mark_end = MIN(mark_end, last);
    return (Excerpt){
        .text = g_string_free(text, FALSE),
        .mark_start = margin + mark_start - first,
        .mark_width = mark_end > mark_start ? mark_end - mark_start : 1,
    };
}
