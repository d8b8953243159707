// The formats of a confirmation.
#ifndef GPULINT_CONFIRM_OUTPUT_FORMATS_H
#define GPULINT_CONFIRM_OUTPUT_FORMATS_H

#include "confirm/judge/results.h"
#include "report/words.h"

void confirm_text_render(const Confirmation *confirmation, bool show_notes, Printer *out);
char *confirm_json_render(const Confirmation *confirmation);
char *confirm_html_render(const Confirmation *confirmation, bool show_notes);

// The members of SARIF's `properties.runtime`, for a result and for the run; the JSON format has the same.
void json_add_result(cJSON *object, Execution *run, const Result *result);
void json_add_run(cJSON *object, Execution *run);

#endif
