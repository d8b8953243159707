// The HTML page's chart.
#ifndef GPULINT_CONFIRM_OUTPUT_CHART_H
#define GPULINT_CONFIRM_OUTPUT_CHART_H

#include "confirm/judge/results.h"

// An SVG of memory over time with its legend, whose entries link to the results as "#result-INDEX".
void html_append_chart(GString *page, const Confirmation *confirmation);

#endif
