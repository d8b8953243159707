// The formats of a confirmation.
#ifndef GPULINT_CONFIRM_OUTPUT_FORMATS_H
#define GPULINT_CONFIRM_OUTPUT_FORMATS_H

#include "confirm/judge/results.h"
#include "report/words.h"

void confirm_text_render(const Confirmation *confirmation, bool show_notes, Printer *out);
char *confirm_json_render(const Confirmation *confirmation);
char *confirm_html_render(const Confirmation *confirmation, bool show_notes);
// The run must have its lives.
char *confirm_snapshot_render(const Confirmation *confirmation);

// The peak and the shortages, as each kind of format has them.
void memory_text_render(const Confirmation *confirmation, Printer *out);
void memory_notes_append(const Confirmation *confirmation, GArray *findings);
void html_append_memory(GString *page, const Confirmation *confirmation, const char *folder);
void json_add_memory(cJSON *object, const Confirmation *confirmation);

// `mood` gets the name of the verdict whose colour suits it.
const char *confirmation_headline(const Confirmation *confirmation, const char **mood);
// Leaves an empty line after any earlier text.
void begin_section(Printer *out);
void json_add_count(cJSON *object, const char *key, uint64_t value);
void json_add_stack(cJSON *object, const Stack *stack);

// The members of SARIF's `properties.runtime`, for a result and for the run; the JSON format has the same.
void json_add_result(cJSON *object, Execution *run, const Result *result);
void json_add_run(cJSON *object, const Confirmation *confirmation);

#endif
