// The output formats. A new one is a file, a line here and a row in output.c.
#ifndef GPULINT_REPORT_FORMATS_H
#define GPULINT_REPORT_FORMATS_H

#include "report/report.h"
#include "report/words.h"

void text_render(const Report *report, bool show_notes, Printer *out);
void concise_render(const Report *report, bool show_notes, Printer *out);
void sarif_render(const Report *report, bool show_notes, Printer *out);
void json_render(const Report *report, bool show_notes, Printer *out);
void github_render(const Report *report, bool show_notes, Printer *out);
void gitlab_render(const Report *report, bool show_notes, Printer *out);

// Frees the document.
void print_json(Printer *out, cJSON *document);
// Where paths start for CI services, resolved. Free with g_free.
char *report_repository(const Report *report);
// NULL for GROWTH_NONE.
const char *growth_name(Growth growth);
const char *level_style(Level level);
// Returns "path:line:column" as seen from `folder`, less the parts that are unknown. Free with g_free.
char *location_for_display(Location where, const char *folder);

#endif
