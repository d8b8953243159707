// The lines for standard error: the run's problems, how it ended, and the verdicts counted; and a search's
// progress.
#include "confirm/output/details.h"
#include "confirm/output/memory_words.h"
#include "confirm/output/output.h"
#include "report/words.h"

#include <inttypes.h>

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

// ---- A search for the size that fits

void fit_print_trial(uint64_t size, const Execution *run, bool fits) {
    g_autoptr(GPtrArray) shortages = shortages_to_show(run);
    const Shortage *shortage = shortages->len ? shortages->pdata[0] : NULL;
    const Peak *peak = execution_peak(run);
    fprintf(stderr, "gpulint: %" PRIu64 " %s: ", size, fits ? "fits" : "does not fit");
    if (shortage)
        fprintf(stderr, "out of memory for %s, with %s held\n", bytes_text(shortage->asked_bytes).text,
                bytes_text(shortage->held_bytes).text);
    else
        fprintf(stderr, "the peak is %s\n", bytes_text(peak ? peak->most.bytes : 0).text);
}

void fit_print_answer(const Execution *run, uint64_t size, bool fits, bool is_highest) {
    if (!fits)
        fprintf(stderr,
                "gpulint: simulated: not even %" PRIu64
                " fits; run it with that number and without --fit to see who holds the memory\n",
                size);
    else
        fprintf(stderr,
                "gpulint: simulated: %" PRIu64 " is the largest size that fits%s; " SIMULATED_PEAK_CAVEAT
                "\n",
                size, is_highest ? " in the range, and a larger one may too" : "");
    if (run->is_stale)
        fputs("gpulint: notice: the program is older than its sources; rebuild it and run again\n", stderr);
}
