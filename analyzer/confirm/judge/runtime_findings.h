// Findings that only the run has.
#ifndef GPULINT_CONFIRM_JUDGE_RUNTIME_FINDINGS_H
#define GPULINT_CONFIRM_JUDGE_RUNTIME_FINDINGS_H

#include "confirm/judge/matching.h"

// Appends results for what no finding explains.
void add_runtime_results(Execution *run, Unexplained unexplained, GArray *results);

#endif
