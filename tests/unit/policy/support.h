// The report tests' scratch folder and rules, as the policy's functions take them.
#ifndef GPULINT_TESTS_POLICY_SUPPORT_H
#define GPULINT_TESTS_POLICY_SUPPORT_H

#include "../report/support.h"

GPtrArray *rule_array(void);
// A finding that covers one whole line of a scratch file.
Finding finding_on(int rule, const char *name, uint32_t line);

#endif
