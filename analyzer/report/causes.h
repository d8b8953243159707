// Gathers the findings that share a cause, and ranks them.
#ifndef GPULINT_REPORT_CAUSES_H
#define GPULINT_REPORT_CAUSES_H

#include "report/report.h"

// Returns an array of causes, the most important first. Each is an array of pointers to the report's
// findings.
GPtrArray *report_causes(const Report *report, bool with_notes);
// From each finding that shares its cause to that cause.
GHashTable *causes_by_finding(const GPtrArray *causes);

// Where to look for mending it.
Location cause_place(const GPtrArray *cause);
// One sentence; free with g_free.
char *cause_headline(const GPtrArray *cause);
// "`p` at a.c:3:5 (2 MiB)", with the path as seen from `folder`; free with g_free.
char *cause_member(const Finding *finding, const char *folder);
// What to do, as an array of strings with no repeats.
GPtrArray *cause_helps(const GPtrArray *cause);

#endif
