// Findings that only the run has.
#ifndef GPULINT_CONFIRM_JUDGE_RUNTIME_FINDINGS_H
#define GPULINT_CONFIRM_JUDGE_RUNTIME_FINDINGS_H

#include "confirm/judge/matching.h"

// Appends results for what no finding explains.
void add_runtime_results(Execution *run, Unexplained unexplained, GArray *results);

// A finding with no message yet: on a stack's innermost line, or on the one that tells its buffers apart.
Finding finding_at_call(const RuleInfo *rule, const Stack *stack);
Finding finding_at_user_line(const RuleInfo *rule, const Stack *stack);
// The result that the run already has for this rule and place, or a new one that tells how its buffers were
// acquired. It moves when `results` grows.
Result *runtime_result_for(Execution *run, GArray *results, const Finding *finding, const Stack *acquired_at);

#endif
