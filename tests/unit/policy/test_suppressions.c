#include "policy/suppressions.h"
#include "support.h"
#include "unit.h"

// In each, a leak-in-loop finding is on line 3.
static const struct {
    const char *text;
    bool is_suppressed;
    const char *complaint;
} cases[] = {
    {"\n\nf(); // gpulint-ignore(leak-in-loop): why\n", true, NULL},
    {"g();\n// gpulint-ignore(leak-in-loop)\nf();\n", true, NULL},
    {"g();\r\n  /* gpulint-ignore( leak ) */\r\nf();\r\n", true, NULL},
    {"g();\r// gpulint-ignore(leak)\rf();\r", true, NULL},
    {"\n\n/* gpulint-ignore(leak) */ f();\n", true, NULL},
    {"// gpulint-ignore(leak): a reason\n// of two lines\nf();\n", true, NULL},
    {"\n\nf();\n\n// gpulint-ignore-file(leak-in-loop)", true, NULL},
    {"\n\nf(); // gpulint-ignore(double-free, leak-in-loop)\n", true, "no `double-free` finding on its line"},
    {"\ng(); // gpulint-ignore(leak)\nf();\n", false, "unused"},
    {"// gpulint-ignore(leak)\n\nf();\n", false, "unused"},
    {"// gpulint-ignore(leak)\ng();\nf();\n", false, "unused"},
    {"// gpulint-ignore-file(release)\n\nf();\n", false, "in its file"},
    {"\n\nf(); // gpulint-ignore(leak-in-lop)\n", false, "did you mean `leak-in-loop`?"},
    {"\n\nf(); // gpulint-ignore\n", false, "names no rule"},
    {"\n\nf(); // gpulint-ignore(leak", false, "names no rule"},
    {"\n\nf(\"// gpulint-ignore(leak)\");\n", false, NULL},
    {"\n\nf(); // never write gpulint-ignore(leak)\n", false, NULL},
};

START_TEST(a_comment_covers_its_line_or_says_why_not) {
    g_autoptr(GPtrArray) rules = rule_array();
    g_autoptr(Suppressions) suppressions = suppressions_new(rules);
    write_source("a.c", cases[_i].text);
    Finding finding = finding_on(LOOP_RULE, "a.c", 3);
    ck_assert_int_eq(suppressions_reason(suppressions, &finding) != NULL, cases[_i].is_suppressed);
    g_autoptr(GArray) idle = suppressions_idle(suppressions);
    ck_assert_uint_eq(idle->len, cases[_i].complaint != NULL);
    if (cases[_i].complaint) ASSERT_HAS(g_array_index(idle, IdleComment, 0).message, cases[_i].complaint);
}
END_TEST

START_TEST(a_forgotten_field_can_be_suppressed_at_its_destructor) {
    g_autoptr(GPtrArray) rules = rule_array();
    g_autoptr(Suppressions) suppressions = suppressions_new(rules);
    Finding finding = finding_on(FIELD_RULE, "make.c", 9);
    const char *path =
        write_source("free.c", "/* gpulint-ignore(field-not-freed): a (pool) has it */\nvoid destroy() {}\n");
    finding.omission = (Omission){"destroy", {path, 2, 6, 2, 13}, NULL};
    ck_assert_str_eq(suppressions_reason(suppressions, &finding), "a (pool) has it");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, a_comment_covers_its_line_or_says_why_not, 0, G_N_ELEMENTS(cases));
    tcase_add_test(tests, a_forgotten_field_can_be_suppressed_at_its_destructor);
}
