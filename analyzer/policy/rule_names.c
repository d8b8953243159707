// The names by which settings and comments can mean a rule.
#include "policy/rule_names.h"

const char **rule_names(const GPtrArray *rules) {
    const char **names = g_new0(const char *, 2 * rules->len + 1);
    for (guint i = 0; i < rules->len; i++) {
        const RuleInfo *rule = rules->pdata[i];
        names[i] = rule->id;
        names[rules->len + i] = rule->group;
    }
    return names;
}

bool rule_is_called(const RuleInfo *rule, const char *name) {
    return g_str_equal(rule->id, name) || g_str_equal(rule->group, name);
}
