// The rules that only a run can meet.
#include "confirm/judge/judge.h"

const RuleInfo *runtime_rule(RuntimeRule which) {
    static const RuleInfo rules[RUNTIME_RULE_COUNT] = {
        [RULE_RUNTIME_LEAK] = {"runtime-leak", "leak", LEVEL_WARNING},
        [RULE_RUNTIME_GROWTH] = {"runtime-growth", "leak", LEVEL_WARNING},
        [RULE_RUNTIME_PEAK] = {"runtime-peak", "leak", LEVEL_ERROR},
    };
    return &rules[which];
}
