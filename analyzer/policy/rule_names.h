// Rules as people name them in settings and comments: by id or by group.
#ifndef GPULINT_POLICY_RULE_NAMES_H
#define GPULINT_POLICY_RULE_NAMES_H

#include "report/report.h"

// `rules` is an array of RuleInfo pointers. The list ends in NULL; free only the list, with g_free.
const char **rule_names(const GPtrArray *rules);
bool rule_is_called(const RuleInfo *rule, const char *name);

#endif
