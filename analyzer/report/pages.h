// The rules' pages, rules/ID.md, which are built into the program. A page is a title, a one-sentence summary
// and sections; the first section says what the rule finds.
#ifndef GPULINT_REPORT_PAGES_H
#define GPULINT_REPORT_PAGES_H

#include <stdbool.h>

// The Markdown of a rule's page, or NULL if it has none.
const char *page_markdown(const char *id);

// Each returns text to free with g_free.
char *page_summary(const char *markdown);
char *page_description(const char *markdown);
// Everything below the title, laid out for a terminal.
char *page_plain_text(const char *markdown, bool colour);

#endif
