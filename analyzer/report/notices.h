// The wording of gaps and stale entries, which standard error and the formats share.
#ifndef GPULINT_REPORT_NOTICES_H
#define GPULINT_REPORT_NOTICES_H

#include "report/report.h"

#define STALE_ID "stale-entry"
#define STALE_ADVICE "`--prune-baseline` drops what is gone, so that it cannot come back unnoticed"

const char *gap_id(GapKind kind);

// Each returns text to free with g_free.

// What was left out. It holds for every gap of the same notice.
char *gap_headline(const Gap *gap);
// What is particular to this gap, or NULL.
char *gap_detail(const Gap *gap);
// The headline and the detail together.
char *gap_problem(const Gap *gap);
// What to do about it.
char *gap_advice(const Gap *gap);
char *stale_problem(const StaleEntry *entry);

#endif
