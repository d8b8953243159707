// Writes HTML in which the program's own words stay text.
#ifndef GPULINT_CONFIRM_OUTPUT_MARKUP_H
#define GPULINT_CONFIRM_OUTPUT_MARKUP_H

#include <glib.h>

// Appends formatted HTML. Every string argument is made printable and escaped, so it stays text.
void html_append(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
