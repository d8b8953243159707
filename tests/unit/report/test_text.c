#include "support.h"
#include "unit.h"

// The text of a finding on line `line`, from byte column `start` up to `end`.
static const char *marked(const char *source, uint32_t line, uint32_t start, uint32_t end) {
    Finding finding = finding_at(LOOP_RULE, (Location){write_source("a.c", source), line, start, line, end});
    Report report = report_of(&finding, 1);
    return rendered(&report, FORMAT_TEXT);
}

START_TEST(a_finding_has_the_documented_look) {
    const char *path = write_source("main.c", "\n\n\n\n\n    for (int fold = 0; fold < 5; fold++) {\n"
                                              "        model = model_new(1 << 18);\n");
    const char *notes[] = {"allocated in model_new (model.c:21), by cudaMalloc (model.c:14)"};
    Finding finding = finding_at(LOOP_RULE, (Location){path, 7, 17, 7, 35});
    finding.message = "`model` is lost on every iteration (2 device buffers, 2 MiB each time)";
    finding.label = "the previous iteration's model is still live here";
    finding.notes = notes;
    finding.note_count = 1;
    finding.help = "call `model_free(model)` before the next iteration";
    Report report = report_of(&finding, 1);
    ck_assert_str_eq(
        rendered(&report, FORMAT_TEXT),
        "warning[leak-in-loop]: `model` is lost on every iteration (2 device buffers, 2 MiB each time)\n"
        "  --> main.c:7:17\n"
        "   |\n"
        " 6 |     for (int fold = 0; fold < 5; fold++) {\n"
        " 7 |         model = model_new(1 << 18);\n"
        "   |                 ^^^^^^^^^^^^^^^^^^ the previous iteration's model is still live here\n"
        "   = allocated in model_new (model.c:21), by cudaMalloc (model.c:14)\n"
        "   = help: call `model_free(model)` before the next iteration\n\n");
}
END_TEST

START_TEST(a_distant_loop_is_shown_above_the_line) {
    const char *path = write_source("a.c", "for (;;) {\na();\nb();\np = get();\n");
    Finding finding = finding_at(LOOP_RULE, (Location){path, 4, 5, 9, 2});
    finding.growth = GROWTH_PER_ITERATION;
    finding.loop = (Location){path, 1, 1, 1, 4};
    Report report = report_of(&finding, 1);
    ASSERT_HAS(rendered(&report, FORMAT_TEXT), " 1 | for (;;) {\n...\n 4 | p = get();\n   |     ^^^^^^\n");
}
END_TEST

START_TEST(carets_follow_tabs_and_wide_or_invalid_characters) {
    ASSERT_HAS(marked("\tx\tp;", 1, 4, 5), " 1 |     x   p;\n   |         ^\n");
    ASSERT_HAS(marked("損失 p;", 1, 8, 9), " 1 | 損失 p;\n   |      ^\n");
    ASSERT_HAS(marked("e\xcc\x81 p;", 1, 5, 6), "\n   |   ^\n");
    ASSERT_HAS(marked("\xff\xe6 p;", 1, 4, 5), " 1 | \\xff\\xe6 p;\n   |          ^\n");
    ASSERT_HAS(marked("\xef\xbb\xbfp;", 1, 4, 5), " 1 | p;\n   | ^\n");
}
END_TEST

START_TEST(every_kind_of_line_end_counts_once) {
    ASSERT_HAS(marked("a;\r\nb;\rc;\np;\r\n", 4, 1, 2), " 3 | c;\n 4 | p;\n   | ^\n");
}
END_TEST

START_TEST(a_long_line_is_cut_round_the_mark) {
    g_autofree char *filler = g_strnfill(50000, 'x');
    g_autofree char *source = g_strconcat(filler, " get() ", filler, NULL);
    g_auto(GStrv) lines = g_strsplit(marked(source, 1, 50002, 50007), "\n", -1);
    ck_assert_uint_lt(strlen(lines[3]), 160);
    ck_assert(g_str_has_prefix(lines[3], " 1 | ...x") && g_str_has_suffix(lines[3], "x..."));
    ck_assert_int_eq(strstr(lines[3], "get()") - lines[3], strstr(lines[4], "^^^^^") - lines[4]);
    ck_assert_uint_lt(strlen(marked(source, 1, 1, 100000)), 400);
}
END_TEST

START_TEST(a_place_that_is_gone_is_still_reported) {
    ck_assert_str_eq(marked("p;\n", 120, 1, 2), "warning[leak-in-loop]: `p` is lost\n   --> a.c:120:1\n\n");
    ASSERT_HAS(marked("p;\n", 1, 50, 60), " 1 | p;\n   |   ^\n");
}
END_TEST

START_TEST(control_characters_never_reach_the_terminal) {
    const char *path = write_source("a\n\033b.c", "p; // \033[2J \xc2\x9b \xe2\x80\x8e\n");
    Finding finding = finding_at(LOOP_RULE, (Location){path, 1, 1, 1, 2});
    finding.message = "`\ap` is\nlost";
    Report report = report_of(&finding, 1);
    ASSERT_HAS(rendered(&report, FORMAT_TEXT), "p; // \\x1b[2J \\u009b \\u200e\n");
    ASSERT_LACKS(rendered(&report, FORMAT_TEXT), "\033");
    ck_assert_str_eq(rendered(&report, FORMAT_CONCISE),
                     "a\\x0a\\x1bb.c:1:1: warning: `\\x07p` is\\x0alost [leak-in-loop]\n");
}
END_TEST

START_TEST(notes_are_shown_only_on_request) {
    Finding finding = finding_at(ADVICE_RULE, (Location){scratch_path("a.c"), 3, 4, 3, 5});
    Report report = report_of(&finding, 1);
    ck_assert_str_eq(rendered(&report, FORMAT_TEXT), "");
    ck_assert_str_eq(rendered(&report, FORMAT_CONCISE), "");
    g_autofree char *concise = report_render(&report, (ReportStyle){FORMAT_CONCISE, .show_notes = true});
    ck_assert_str_eq(concise, "a.c:3:4: note: `p` is lost [churn-in-loop]\n");
    g_autofree char *text =
        report_render(&report, (ReportStyle){FORMAT_TEXT, .show_notes = true, .colour = true});
    ASSERT_HAS(text, "\033[1;36mnote[churn-in-loop]\033[0m");
}
END_TEST

START_TEST(one_destructors_omissions_are_one_block) {
    Location destructor = {write_source("free.c", "void drop(L *l) {\n"), 1, 6, 1, 10};
    const char *lines[] = {"cudaFree(l->m);", "cudaFree(l->v);", "cudaFree(l->m);", "cudaFree(l->m);"};
    Finding findings[4];
    for (uint32_t i = 0; i < 4; i++) {
        findings[i] = finding_at(FIELD_RULE, (Location){scratch_path("make.c"), i + 1, 5, i + 1, 6});
        findings[i].message = "`p` is not released by `drop` (2 MiB)";
        findings[i].omission = (Omission){"drop", destructor, lines[i]};
    }
    findings[3].omission.where.path = scratch_path("other.c"); // a static function of the same name
    Report report = report_of(findings, 4);
    ASSERT_HAS(rendered(&report, FORMAT_TEXT),
               "warning[field-not-freed]: `drop` leaves 2 fields unreleased\n"
               "  --> free.c:1:6\n"
               "   |\n"
               " 1 | void drop(L *l) {\n"
               "   |      ^^^^\n"
               "   = `p` is filled at make.c:1:5 (2 MiB)\n"
               "   = `p` is filled at make.c:2:5 (2 MiB)\n"
               "   = `p` is filled at make.c:3:5 (2 MiB)\n"
               "   = help: add to `drop`:\n"
               "   +     cudaFree(l->m);\n"
               "   +     cudaFree(l->v);\n\n"
               "warning[field-not-freed]: `p` is not released by `drop` (2 MiB)\n"
               "  --> other.c:1:6\n"
               "   = `p` is filled at make.c:4:5\n");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, a_finding_has_the_documented_look);
    tcase_add_test(tests, a_distant_loop_is_shown_above_the_line);
    tcase_add_test(tests, carets_follow_tabs_and_wide_or_invalid_characters);
    tcase_add_test(tests, every_kind_of_line_end_counts_once);
    tcase_add_test(tests, a_long_line_is_cut_round_the_mark);
    tcase_add_test(tests, a_place_that_is_gone_is_still_reported);
    tcase_add_test(tests, control_characters_never_reach_the_terminal);
    tcase_add_test(tests, notes_are_shown_only_on_request);
    tcase_add_test(tests, one_destructors_omissions_are_one_block);
}
