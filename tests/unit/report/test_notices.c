#include "support.h"
#include "unit.h"

#include <stdlib.h>

static const char *standard_error_of(const Report *report) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    ck_assert_ptr_nonnull(stream);
    report_print_notices(report, stream);
    report_print_summary(report, false, stream);
    fclose(stream);
    const char *kept = g_intern_string(text);
    free(text);
    return kept;
}

static Gap gap_in(GapKind kind, const char *name, uint32_t line, const char *subject, const char *cause) {
    return (Gap){kind, {scratch_path(name), line, 0, 0, 0}, subject, cause};
}

START_TEST(the_summary_counts_files_buffers_and_findings) {
    Location where = {"/a.c", 1, 1, 1, 2};
    Finding findings[] = {finding_at(LOOP_RULE, where), finding_at(ADVICE_RULE, where),
                          finding_at(FIELD_RULE, where), finding_at(DOUBLE_RULE, where)};
    Report report = {.findings = findings, .file_count = 1, .buffers_followed = 7, .buffers_not_followed = 2};
    ck_assert_str_eq(standard_error_of(&report),
                     "Analysed 1 file (7 buffers followed, 2 not followed): no findings\n");
    report.finding_count = 4;
    ASSERT_HAS(standard_error_of(&report), "): 1 error, 2 warnings, 1 note (--notes shows it)\n");
}
END_TEST

START_TEST(sixty_files_lacking_one_header_are_one_notice) {
    Gap gaps[120];
    for (int i = 0; i < 120; i++) {
        g_autofree char *name = g_strdup_printf("f%02d.c", 59 - i % 60);
        gaps[i] = gap_in(GAP_MISSING_HEADER, name, 3, "net.h", NULL);
    }
    Report report = {.gaps = gaps, .gap_count = 120, .file_count = 60};
    ck_assert_str_eq(
        standard_error_of(&report),
        "notice: header `net.h` was not found, so code that needs it may be left out (60 files)\n"
        "  --> f00.c:3\n  --> f01.c:3\n  --> f02.c:3\n"
        "      and 57 more files (`--format sarif` lists every place)\n"
        "   = help: add its folder with `-- -I DIR`, or name the folder of compile_commands.json with "
        "`-p`\n\n"
        "Analysed 60 files (0 buffers followed, 0 not followed): no findings; "
        "some code was not analysed (see above)\n");
}
END_TEST

START_TEST(each_kind_of_gap_is_named_with_what_to_do) {
    Gap gaps[] = {
        gap_in(GAP_BUDGET, "a.c", 9, "tangle", NULL),
        gap_in(GAP_SKIPPED_CODE, "a.c", 5, "GPU", NULL),
        gap_in(GAP_SKIPPED_CODE, "a.c", 6, "CUDNN", NULL),
        gap_in(GAP_LOST_CODE, "a.c", 8, "alpha", "unknown type"),
        gap_in(GAP_LOST_CODE, "a.c", 7, "train", "expected \033"),
        gap_in(GAP_FILE_FAILED, "b.c", 0, NULL, "it is a binary file"),
    };
    Report report = {.gaps = gaps, .gap_count = G_N_ELEMENTS(gaps), .file_count = 2};
    const char *text = standard_error_of(&report);
    ASSERT_HAS(text, "error: b.c was not analysed: it is a binary file\n   = help: ");
    ASSERT_HAS(text, "  --> a.c:7: in `train`: expected \\x1b (and 1 more in this file)\n   = help: ");
    ASSERT_HAS(text, "`-- -DGPU`");
    ASSERT_HAS(text, "`-- -DCUDNN`");
    ASSERT_HAS(text, "  --> a.c:9: in `tangle`\n   = help: split the function");
    ASSERT_HAS(text, "Analysed 1 of 2 files");
    ck_assert(report_has_failed_file(&report));
    report.gap_count--;
    ck_assert(!report_has_failed_file(&report));
}
END_TEST

START_TEST(a_long_list_of_missing_headers_ends_in_one_line) {
    static const char *const HEADERS[] = {"a.h", "b.h", "c.h", "d.h", "e.h", "f.h"};
    Gap gaps[G_N_ELEMENTS(HEADERS) + 1] = {gap_in(GAP_BUDGET, "x.c", 9, "train", NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(HEADERS); i++)
        gaps[i + 1] = gap_in(GAP_MISSING_HEADER, "x.c", 1, HEADERS[i], NULL);
    const char *text =
        standard_error_of(&(Report){.gaps = gaps, .gap_count = G_N_ELEMENTS(gaps), .file_count = 1});
    ASSERT_HAS(text, "notice: header `d.h` was not found");
    ASSERT_HAS(text, "\n\nnotice: the same goes for `e.h`, `f.h`\n\n");
    ASSERT_HAS(text, "in `train`");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, the_summary_counts_files_buffers_and_findings);
    tcase_add_test(tests, sixty_files_lacking_one_header_are_one_notice);
    tcase_add_test(tests, a_long_list_of_missing_headers_ends_in_one_line);
    tcase_add_test(tests, each_kind_of_gap_is_named_with_what_to_do);
}
