// Reads a subproject: its choice of rules, its models and its sources.
#ifndef GPULINT_CLI_LOADING_H
#define GPULINT_CLI_LOADING_H

#include "cli/run.h"

// These two are quick, so a mistake in any subproject's settings shows before the parsing starts.
bool load_rules(const Run *run, Subproject *subproject, GError **error);
bool load_models(const Run *run, Subproject *subproject, GError **error);
// Adds the units, their gaps and their encodings to the run.
bool load_sources(Run *run, Subproject *subproject, GError **error);
// On standard error: what was guessed, and the named files that were excluded.
void loading_print_notices(const Run *run);

#endif
