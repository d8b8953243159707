// The one order in which places and gaps are listed.
#ifndef GPULINT_REPORT_ORDER_H
#define GPULINT_REPORT_ORDER_H

#include "report/report.h"

// Compares where two locations start.
int location_compare(Location a, Location b);
// Returns the report's gaps as an array of Gap, by kind, subject and place, with no repeats.
GArray *report_sorted_gaps(const Report *report);

#endif
