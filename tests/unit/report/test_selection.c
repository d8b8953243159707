#include "support.h"
#include "unit.h"

// The ids of the rules left on, or the error.
static const char *chosen(const char *select, const char *ignore) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Selection) selection = selection_new(test_rules, RULE_COUNT, (const char *[]){select, NULL},
                                                   (const char *[]){ignore, NULL}, &error);
    if (!selection) return g_intern_string(error->message);
    g_autoptr(GString) ids = g_string_new(NULL);
    for (size_t i = 0; i < RULE_COUNT; i++)
        if (selection_has(selection, test_rules[i]))
            g_string_append_printf(ids, "%s%s", ids->len ? " " : "", test_rules[i]->id);
    return g_intern_string(ids->str);
}

START_TEST(advice_is_off_until_it_is_added) {
    ck_assert_str_eq(chosen(NULL, NULL), "leak-in-loop field-not-freed double-free");
    ck_assert_str_eq(chosen("advice", NULL), "leak-in-loop field-not-freed double-free churn-in-loop");
    ck_assert_str_eq(chosen("release, advice", NULL), "double-free churn-in-loop");
    ck_assert_str_eq(chosen("churn-in-loop", NULL), "churn-in-loop");
}
END_TEST

START_TEST(an_id_wins_over_a_group_and_ignore_wins_a_tie) {
    ck_assert_str_eq(chosen(NULL, "leak"), "double-free");
    ck_assert_str_eq(chosen("leak", "leak-in-loop"), "field-not-freed");
    ck_assert_str_eq(chosen("leak-in-loop", "leak"), "leak-in-loop");
    ck_assert_str_eq(chosen("double-free", "double-free"), "");
}
END_TEST

START_TEST(an_unknown_name_is_an_error) {
    ck_assert_str_eq(chosen("leak,double_free", NULL),
                     "--select: no rule or group is called `double_free`; did you mean `double-free`?");
    ck_assert_str_eq(chosen(NULL, "zebra"),
                     "--ignore: no rule or group is called `zebra`; `gpulint explain` lists them");
    ASSERT_HAS(chosen("", NULL), "no rule or group is called ``");
}
END_TEST

START_TEST(findings_are_sorted) {
    Finding sorted[] = {
        finding_at(LOOP_RULE, (Location){"/a.c", 9, 9, 9, 9}),
        finding_at(DOUBLE_RULE, (Location){"/a.c", 10, 1, 10, 1}),
        finding_at(LOOP_RULE, (Location){"/a.c", 10, 1, 10, 1}),
        finding_at(DOUBLE_RULE, (Location){"/a.c", 10, 2, 10, 2}),
        finding_at(LOOP_RULE, (Location){"/b.c", 1, 1, 1, 1}),
    };
    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    for (size_t i = 0; i < G_N_ELEMENTS(sorted); i++) g_array_prepend_val(findings, sorted[i]);
    findings_sort(findings);
    for (size_t i = 0; i < findings->len; i++) {
        ck_assert_ptr_eq(g_array_index(findings, Finding, i).rule, sorted[i].rule);
        ck_assert_mem_eq(&g_array_index(findings, Finding, i).where, &sorted[i].where, sizeof(Location));
    }
}
END_TEST

START_TEST(explain_gives_a_page_the_list_or_the_nearest_rule) {
    g_autofree char *page = report_explain(test_rules, RULE_COUNT, "double-free", false, NULL);
    ASSERT_HAS(page, "double-free (error, group release)\n\nA buffer is released twice.\n\nWhat it finds:\n");
    ASSERT_HAS(page, "\n    #include <cuda_runtime_api.h>\n");
    ASSERT_LACKS(page, "```");
    g_autofree char *list = report_explain(test_rules, RULE_COUNT, NULL, false, NULL);
    ASSERT_HAS(list, "release\n  double-free      error    A buffer is released twice.\n");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(report_explain(test_rules, RULE_COUNT, "leak-in-lop", false, &error));
    ASSERT_HAS(error->message, "did you mean `leak-in-loop`?");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, advice_is_off_until_it_is_added);
    tcase_add_test(tests, an_id_wins_over_a_group_and_ignore_wins_a_tie);
    tcase_add_test(tests, an_unknown_name_is_an_error);
    tcase_add_test(tests, findings_are_sorted);
    tcase_add_test(tests, explain_gives_a_page_the_list_or_the_nearest_rule);
}
