// Writes the verdicts in each format.
#ifndef GPULINT_CONFIRM_OUTPUT_OUTPUT_H
#define GPULINT_CONFIRM_OUTPUT_OUTPUT_H

#include "confirm/judge/judge.h"

typedef enum { CONFIRM_AS_REPORT, CONFIRM_AS_JSON, CONFIRM_AS_HTML } ConfirmFormat;

typedef struct {
    ConfirmFormat format;
    ReportStyle report; // its format counts for CONFIRM_AS_REPORT only
} ConfirmStyle;

bool confirm_format_from_name(const char *name, ConfirmStyle *style, GError **error);
// Free with g_free.
char *confirmation_render(const Confirmation *confirmation, ConfirmStyle style);
// For standard error: the run's problems with what to do about them, how it ended, and the verdicts counted.
void confirmation_print_summary(const Confirmation *confirmation, FILE *stream);

#endif
