// The HTML page's chart.
#ifndef GPULINT_CONFIRM_OUTPUT_CHART_H
#define GPULINT_CONFIRM_OUTPUT_CHART_H

#include "confirm/judge/results.h"

// An SVG of device memory over time with its legend, whose entries link to the results as "#result-INDEX".
// Paths are shown as seen from `folder`.
void html_append_chart(GString *page, const Confirmation *confirmation, const char *folder);

#endif
