// What every stage of judging needs to know of a result.
#include "confirm/judge/results.h"

#include <string.h>

Result result_for(Finding finding) {
    return (Result){finding, .origins = g_ptr_array_new(), .growing = g_ptr_array_new(),
                    .misuses = g_ptr_array_new(), .iterations_left = TRACE_UNKNOWN};
}

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {"confirmed", "not-reproduced", "not-exercised"};
    return names[verdict];
}

bool rule_is(const RuleInfo *rule, const char *id) { return strcmp(rule->id, id) == 0; }

bool rule_is_race(const RuleInfo *rule) {
    return rule_is(rule, "release-races-stream") || rule_is(rule, "use-races-allocation") ||
           rule_is(rule, "release-in-callback");
}

bool rule_is_misuse(const RuleInfo *rule) {
    return rule_is_race(rule) || rule_is(rule, "double-free") || rule_is(rule, "use-after-free") ||
           rule_is(rule, "mismatched-free") || rule_is(rule, "use-after-move") ||
           rule_is(rule, "escape-dangling");
}
