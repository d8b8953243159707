// Finds the functions that the parser dropped.
#ifndef GPULINT_FRONTEND_LOWER_RECOVERY_DROPPED_H
#define GPULINT_FRONTEND_LOWER_RECOVERY_DROPPED_H

#include "frontend/lower/tree/unit.h"

// Adds a gap for each function that the parser dropped whole. `kept` holds the cursors of the others.
void report_dropped_functions(Unit *unit, const GArray *kept);

#endif
