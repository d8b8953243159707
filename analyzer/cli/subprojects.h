// Finds a run's files, and shares them out by their nearest settings.
#ifndef GPULINT_CLI_SUBPROJECTS_H
#define GPULINT_CLI_SUBPROJECTS_H

#include "cli/run.h"

// Gives the run its inputs and its subprojects, each with its settings and its sources.
bool subprojects_find(Run *run, GError **error);

#endif
