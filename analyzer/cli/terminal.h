// What the command line itself says on standard error.
#ifndef GPULINT_CLI_TERMINAL_H
#define GPULINT_CLI_TERMINAL_H

#include "engine/engine.h"
#include "project/project.h"

// Prints an error, and returns EXIT_TROUBLE.
int fail_with(const GError *error);
// Lists up to `most` of an array of strings. Prints nothing if there are none.
void print_notice(const char *headline, const GPtrArray *lines, guint most, const char *help);
// The times are in microseconds.
void print_timings(const ProjectWork *work, AnalysisWork functions, gint64 reading, gint64 analysing);
// One notice of the flags that were guessed, if any were. It names the project if there are several.
void print_assumptions(const Project *project, bool names_root);

#endif
