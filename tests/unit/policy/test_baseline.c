#include "policy/matching.h"
#include "support.h"
#include "unit.h"

#include <unistd.h>

static GPtrArray *pointers_to(Finding *findings, size_t count) {
    GPtrArray *pointers = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        findings[i].is_known = false;
        g_ptr_array_add(pointers, &findings[i]);
    }
    return pointers;
}

static Baseline *recorded(Finding *findings, size_t count) {
    g_autoptr(Baseline) written = baseline_new("known.yaml", scratch_path("."));
    g_autoptr(GPtrArray) pointers = pointers_to(findings, count);
    baseline_add(written, pointers);
    g_autofree char *text = baseline_render(written);
    g_autoptr(GError) error = NULL;
    Baseline *baseline = baseline_load(write_source("known.yaml", text), scratch_path("."), &error);
    ck_assert_msg(baseline != NULL, "%s", error ? error->message : "");
    return baseline;
}

// The lines of the findings that are new, as digits, in a run that has read no file.
static const char *new_lines(Baseline *baseline, Finding *now, size_t count) {
    g_autoptr(GPtrArray) pointers = pointers_to(now, count);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_autoptr(GArray) nothing = g_array_new(false, false, 1);
    g_autoptr(Sight) sight = sight_new(units, nothing, nothing, NULL);
    baseline_match(baseline, pointers, sight);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        if (!now[i].is_known) g_string_append_printf(lines, "%u", now[i].where.line);
    return g_intern_string(lines->str);
}

START_TEST(it_survives_moved_lines_reformatting_and_a_changed_size) {
    write_source("a.c", "p=make(1);\n");
    g_autoptr(Baseline) baseline = recorded((Finding[]){finding_on(LOOP_RULE, "a.c", 1)}, 1);
    write_source("a.c", "\n\n  p = make(2);\n");
    ck_assert_str_eq(new_lines(baseline, (Finding[]){finding_on(LOOP_RULE, "a.c", 3)}, 1), "");
}
END_TEST

START_TEST(of_two_alike_findings_the_added_one_is_new) {
    write_source("a.c", "p=make(1);\n");
    g_autoptr(Baseline) baseline = recorded((Finding[]){finding_on(LOOP_RULE, "a.c", 1)}, 1);
    write_source("a.c", "p = make(2);\np = make( 1 );\n");
    Finding now[] = {finding_on(LOOP_RULE, "a.c", 1), finding_on(LOOP_RULE, "a.c", 2)};
    ck_assert_str_eq(new_lines(baseline, now, 2), "1");
}
END_TEST

START_TEST(it_follows_a_renamed_file_but_not_a_copy) {
    write_source("a.c", "int main() { p = make(1); }\n");
    write_source("b.c", "int main() { p = make(1); }\n");
    g_autoptr(Baseline) baseline = recorded((Finding[]){finding_on(LOOP_RULE, "a.c", 1)}, 1);
    Finding moved = finding_on(LOOP_RULE, "b.c", 1);
    ck_assert_str_eq(new_lines(baseline, &moved, 1), "1");
    ck_assert_int_eq(unlink("a.c"), 0);
    ck_assert_str_eq(new_lines(baseline, &moved, 1), "");
}
END_TEST

START_TEST(another_rule_is_new_and_leaves_the_entry_stale) {
    g_autoptr(Baseline) baseline = recorded((Finding[]){finding_on(LOOP_RULE, "a.c", 1)}, 1);
    ck_assert_str_eq(new_lines(baseline, (Finding[]){finding_on(DOUBLE_RULE, "a.c", 1)}, 1), "1");
    ck_assert_int_eq(g_array_index(baseline->entries, BaselineEntry, 0).state, ENTRY_STALE);
}
END_TEST

START_TEST(odd_text_and_no_findings_come_back) {
    Finding odd = finding_on(LOOP_RULE, "d\xc3\xa9j\xc3\xa0 \"vu\"\\\n\xff#}.c", 1);
    odd.function = NULL;
    odd.subject = "*a[\"k\"], b: c";
    g_autoptr(Baseline) baseline = recorded(&odd, 1);
    ck_assert_str_eq(new_lines(baseline, &odd, 1), "");
    g_autoptr(Baseline) empty = recorded(NULL, 0);
    ck_assert_str_eq(new_lines(empty, &odd, 1), "1");
}
END_TEST

static const char *const mistakes[][2] = {
    {"", "known.yaml:1: `version: 1` is missing"},
    {"version: 9\n", ":1: version `9` is not supported"},
    {"version: 1\nfindings: 3\n", ":2: `findings` takes a list"},
    {"version: 1\nfindings:\n  - {file: a.c}\n", ":3: this entry has no `function`"},
    {"version: 1\nfindings:\n  - {fiel: a.c}\n", ":3: unknown key `fiel`; did you mean `file`?"},
    {"version: 1\nfindings:\n<<<<<<< HEAD\n  - {file: a.c}\n", "known.yaml:"},
};

START_TEST(a_mistake_has_its_line_and_cause) {
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(baseline_load(write_source("known.yaml", mistakes[_i][0]), scratch_path("."), &error));
    ASSERT_HAS(error->message, mistakes[_i][1]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, it_survives_moved_lines_reformatting_and_a_changed_size);
    tcase_add_test(tests, of_two_alike_findings_the_added_one_is_new);
    tcase_add_test(tests, it_follows_a_renamed_file_but_not_a_copy);
    tcase_add_test(tests, another_rule_is_new_and_leaves_the_entry_stale);
    tcase_add_test(tests, odd_text_and_no_findings_come_back);
    tcase_add_loop_test(tests, a_mistake_has_its_line_and_cause, 0, G_N_ELEMENTS(mistakes));
}
