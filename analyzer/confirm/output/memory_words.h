// What the formats say alike of a peak and of a shortage. All text is in the run's arena.
#ifndef GPULINT_CONFIRM_OUTPUT_MEMORY_WORDS_H
#define GPULINT_CONFIRM_OUTPUT_MEMORY_WORDS_H

#include "confirm/judge/shares.h"

#define SIMULATED_PEAK_CAVEAT                                                                                \
    "a simulated figure leaves out the context's and the libraries' own memory, so leave room for those"

// "4.3 GiB (4411 MiB) of device memory on device 1 in rank 3, at step 12 of `train`".
const char *peak_text(Execution *run, const Peak *peak);
// "3 GiB in device buffers, 1 GiB in managed buffers", or NULL if all are of one kind.
const char *kinds_text(Execution *run, const GArray *shares);
// "`cudaMalloc` in grow (tape.c:8) < main (train.c:30) asked for 4 MiB".
const char *shortage_text(Execution *run, const Shortage *shortage);
// Sentences on what was free, held, cached and lost then. Returns an array of strings.
GPtrArray *shortage_details(Execution *run, const Shortage *shortage, const GArray *shares);

// "src/model.c:21" as seen from `folder`, or the function where there is no line.
const char *line_text(Execution *run, const UserLine *line, const char *folder);
// "model_new < main": the line's function and its nearest callers.
const char *callers_text(Execution *run, const Share *share);
// "leaks", "grows", "cached", "4 MiB lost" and the like, or NULL.
const char *fate_text(const Confirmation *confirmation, const Share *share);
unsigned percent_of(uint64_t part, uint64_t whole);

// Whether the peak's buffers are those that its process held when it ran out, and need no list of their own.
bool peak_is_at_shortage(const Execution *run, const Peak *peak);
// The shortages of the first few processes that had one. Returns an array of Shortage pointers.
GPtrArray *shortages_to_show(const Execution *run);

#endif
