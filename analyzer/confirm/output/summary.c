// The lines for standard error: the run's problems, how it ended, and the verdicts counted.
#include "confirm/output/details.h"
#include "confirm/output/output.h"
#include "report/words.h"

static void append_counts(const Confirmation *confirmation, Printer *out) {
    size_t counts[VERDICT_COUNT] = {0}, runtime_only = 0, notes = 0;
    for (size_t i = 0; i < confirmation->results->len; i++) {
        const Result *result = &g_array_index(confirmation->results, Result, i);
        bool is_shown = result_is_shown(result, false);
        notes += !is_shown;
        counts[result->verdict] += is_shown;
        runtime_only += is_shown && result->is_runtime_only;
    }
    append_styled(out, NULL, "; %zu confirmed", counts[VERDICT_CONFIRMED]);
    if (runtime_only) append_styled(out, NULL, " (%zu seen only at run time)", runtime_only);
    append_styled(out, NULL, ", %zu not reproduced, %zu not exercised", counts[VERDICT_NOT_REPRODUCED],
                  counts[VERDICT_NOT_EXERCISED]);
    if (notes) append_styled(out, NULL, ", %zu note%s", notes, plural(notes));
}

void confirmation_print_summary(const Confirmation *confirmation, FILE *stream) {
    Execution *run = confirmation->run;
    g_autoptr(GString) text = g_string_new(NULL);
    Printer out = {text, report_wants_colour(stream)};
    for (size_t i = 0; i < run->problems->len; i++) {
        const Problem *problem = &g_array_index(run->problems, Problem, i);
        append_styled(&out, NULL, "gpulint: ");
        append_styled(&out, problem->is_error ? STYLE_RED : STYLE_CYAN,
                      problem->is_error ? "error:" : "notice:");
        append_styled(&out, NULL, " %s", problem->text);
        end_line(&out);
    }
    append_styled(&out, NULL, "gpulint: %s", execution_summary(run));
    append_counts(confirmation, &out);
    end_line(&out);
    fputs(text->str, stream);
}
