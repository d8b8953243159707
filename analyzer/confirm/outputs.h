// The formats of a confirmation.
#ifndef GPULINT_CONFIRM_OUTPUTS_H
#define GPULINT_CONFIRM_OUTPUTS_H

#include "confirm/wording.h"
#include "report/words.h"

#define SIMULATED_BANNER                                                                                     \
    "simulated run: host memory stood in for the GPU, kernels did not run, and no figure here is a GPU's"

// The finding with the run's evidence among its notes, and if `in_message` with the verdict before its
// message.
Finding finding_with_verdict(Execution *run, const Result *result, bool in_message);
// Notes that the run could not prove are only noise, unless they were asked for.
bool result_is_shown(const Result *result, bool show_notes);
// How the program ended, and what was recorded. The text is in the run's arena.
const char *execution_summary(Execution *run);

void confirm_text_render(const Confirmation *confirmation, bool show_notes, Printer *out);
char *confirm_json_render(const Confirmation *confirmation);
char *confirm_html_render(const Confirmation *confirmation, bool show_notes);

// The members of SARIF's `properties.runtime`, for a result and for the run; the JSON format has the same.
void json_add_result(cJSON *object, Execution *run, const Result *result);
void json_add_run(cJSON *object, Execution *run);

// The phase table, as rows of NULL-terminated cells under a row of headings. Free with g_ptr_array_unref.
GPtrArray *phase_table(Execution *run);

// Appends formatted HTML. Every string argument is made printable and escaped, so it stays text.
void html_append(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
// An SVG of memory over time with its legend, whose entries link to the results as "#result-INDEX".
void html_append_chart(GString *page, const Confirmation *confirmation);

#endif
