// What makes a finding the same one in another run. It is free of line numbers, sizes and spacing, so a
// finding keeps its identity while code moves round it.
#ifndef GPULINT_REPORT_IDENTITY_H
#define GPULINT_REPORT_IDENTITY_H

#include "report/report.h"

// Each returns text to free with g_free. `root` is a resolved folder.

// The path below `root`, or else the whole of it.
char *path_in_project(const char *path, const char *root);
// NULL counts as empty.
char *without_spaces(const char *text);
// The rule, file, function and buffer. Several findings may share it.
char *finding_identity(const Finding *finding, const char *root);

// Returns a string for each of the report's findings and then for each hidden one, all different.
GPtrArray *report_fingerprints(const Report *report, const char *root);

#endif
