// Writes HTML in which the program's own words stay text.
#ifndef GPULINT_CONFIRM_OUTPUT_MARKUP_H
#define GPULINT_CONFIRM_OUTPUT_MARKUP_H

#include <glib.h>

// Appends formatted HTML. Every string argument is made printable and escaped, so it stays text.
void html_append(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
// The same for text that has code in backticks, alone or as an element's content.
void html_append_prose(GString *page, const char *text);
void html_append_element(GString *page, const char *tag, const char *class, const char *text);
// A word on what became of a line's buffers, which links to result number `result` unless that is -1. `fate`
// may be NULL.
void html_append_fate(GString *page, const char *fate, int result);

#endif
