// What the formats say alike of a result and of the run.
#ifndef GPULINT_CONFIRM_OUTPUT_DETAILS_H
#define GPULINT_CONFIRM_OUTPUT_DETAILS_H

#include "confirm/judge/results.h"
#include "confirm/judge/wording.h"

#define SIMULATED_BANNER                                                                                     \
    "simulated run: host memory stood in for the GPU, kernels did not run, and no figure here is a GPU's"

// The finding with the run's evidence among its notes, and if `in_message` with the verdict before its
// message.
Finding finding_with_verdict(Execution *run, const Result *result, bool in_message);
// Notes that the run could not prove are only noise, unless they were asked for.
bool result_is_shown(const Result *result, bool show_notes);
// The results with one verdict that are shown, as pointers, the largest first.
GPtrArray *results_by_bytes(const Confirmation *confirmation, Verdict verdict, bool show_notes);
// "3 device buffers", or "a pool's cache".
Words dump_row_text(const DumpRow *row);
// How the program ended, and what was recorded. The text is in the run's arena.
const char *execution_summary(Execution *run);

// The sentences that follow a result's reason: growth, delta and caveats. Returns an array of strings in the
// arena.
GPtrArray *result_details(Execution *run, const Result *result);
// What pools kept without its being a leak, or NULL if nothing.
const char *cached_text(Execution *run);
// Whether the phase table has anything to say, and whether it needs the row.
bool execution_has_phases(const Execution *run);
bool phase_is_shown(const Phase *phase);

const char *phase_name(const Phase *phase);

// The phase table, as rows of NULL-terminated cells under a row of headings. Free with g_ptr_array_unref.
GPtrArray *phase_table(Execution *run);

#endif
