// Which subprojects are analysed together.
#ifndef GPULINT_CLI_LINKAGE_H
#define GPULINT_CLI_LINKAGE_H

#include "cli/run.h"

// Fills in each subproject's `linked`, and adds the models of its libraries to its own.
void linkage_find(Run *run);
// An array of the units of all that a subproject is linked with, in the run's order.
GPtrArray *linkage_units(const Subproject *subproject);

#endif
