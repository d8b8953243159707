// A folder of source files to report on, and rules to report.
#ifndef GPULINT_TESTS_REPORT_SUPPORT_H
#define GPULINT_TESTS_REPORT_SUPPORT_H

#include "report/report.h"

#include <string.h>

enum { LOOP_RULE, FIELD_RULE, DOUBLE_RULE, ADVICE_RULE, RULE_COUNT };
extern const RuleInfo *const test_rules[RULE_COUNT];

// A checked fixture: makes an empty working folder, and removes it and its files.
void enter_scratch_folder(void);
void leave_scratch_folder(void);

// These return interned strings, which need no freeing.
const char *scratch_path(const char *name);
const char *write_source(const char *name, const char *text);
const char *rendered(const Report *report, Format format);

Finding finding_at(int rule, Location where);
Report report_of(const Finding *findings, size_t count);

#define ASSERT_HAS(text, part) ck_assert_msg(strstr((text), (part)), "no \"%s\" in:\n%.2000s", (part), (text))
#define ASSERT_LACKS(text, part) ck_assert_msg(!strstr((text), (part)), "\"%s\" in:\n%.2000s", (part), (text))

#endif
