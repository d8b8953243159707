// What `confirm` concluded of each finding, as every output format reads it.
#ifndef GPULINT_CONFIRM_JUDGE_RESULTS_H
#define GPULINT_CONFIRM_JUDGE_RESULTS_H

#include "confirm/judge/judge.h"
#include "confirm/traces/execution.h"

typedef enum { VERDICT_CONFIRMED, VERDICT_NOT_REPRODUCED, VERDICT_NOT_EXERCISED, VERDICT_COUNT } Verdict;

// How a memory reading moved while the buffers were being lost.
typedef struct {
    bool is_measured;
    TraceSource source;
    int64_t measured;
    Ledger ledger;           // the change of all tracked buffers between the same two readings
    bool is_after_warm_up;   // the first iterations were left out
    bool is_partial;         // the readings do not enclose all of the losses
    const char *explanation; // why the two differ, or why nothing was measured; NULL if they agree
} Delta;

// Why a lost buffer of a finding's own family and site does not confirm it.
typedef enum { NO_OTHER_LOSS, LOST_TO_OTHER_FINDING, LOST_WITHOUT_FAILURE, LOST_WITH_ITS_OWNER } OtherLoss;

typedef struct {
    Finding finding;
    bool is_runtime_only;
    bool is_screened_out;
    GPtrArray *origins; // the ones that it accounts for
    GPtrArray *growing; // the origins whose growth it reports, though they are not lost
    GPtrArray *misuses;
    bool is_matched_by_function;
    // For `overwritten`: whether an unexplained loss may be the replaced buffer, and was taken to be it.
    bool may_have_predecessor, is_matched_by_order;
    OtherLoss other_loss; // it counts only if no loss is the finding's own

    Verdict verdict;
    const char *reason; // what the run showed, as one sentence with no full stop
    const char *caveat; // may be NULL
    bool fails_the_run;
    uint64_t count, bytes;
    bool grows;
    uint64_t bytes_per_iteration; // in the process where it is most
    uint64_t iterations_left;     // TRACE_UNKNOWN where there is no reading of free memory
    Delta delta;
} Result;

struct Confirmation {
    Execution *run;
    const Report *report;
    GArray *results;   // in the order of their places
    GHashTable *blame; // for shares.c
};

// A result with no buffers and no verdict yet.
Result result_for(Finding finding);
const char *verdict_name(Verdict verdict);
bool rule_is(const RuleInfo *rule, const char *id);
bool rule_is_race(const RuleInfo *rule);
bool rule_is_misuse(const RuleInfo *rule);

#endif
