// Writes the verdicts in each format.
#ifndef GPULINT_CONFIRM_OUTPUT_OUTPUT_H
#define GPULINT_CONFIRM_OUTPUT_OUTPUT_H

#include "confirm/judge/judge.h"

typedef enum { CONFIRM_AS_REPORT, CONFIRM_AS_JSON, CONFIRM_AS_HTML, CONFIRM_AS_SNAPSHOT } ConfirmFormat;

typedef struct {
    ConfirmFormat format;
    ReportStyle report; // its format counts for CONFIRM_AS_REPORT only
} ConfirmStyle;

bool confirm_format_from_name(const char *name, ConfirmStyle *style, GError **error);
// Free with g_free. A snapshot needs a run that was read with its lives.
char *confirmation_render(const Confirmation *confirmation, ConfirmStyle style);
// For standard error: the run's problems with what to do about them, how it ended, and the verdicts counted.
void confirmation_print_summary(const Confirmation *confirmation, FILE *stream);
// For standard error, in a search for the size that fits: one run, and the answer.
void fit_print_trial(uint64_t size, const Execution *run, bool fits);
void fit_print_answer(const Execution *run, uint64_t size, bool fits, bool is_highest);

#endif
