// Parses in this process, where LeakSanitizer can see it; a worker ends with no such check.
#include "frontend/parse.h"
#include "unit.h"

#include <string.h>

static IrUnit *parse_text(const char *text, Language language, const char *precompiled) {
    g_autoptr(Toolchain) toolchain = toolchain_new("none", NULL);
    EmbeddedFile files[] = {{"/project/a.c", text, strlen(text)}, {0}};
    return parse_file(toolchain, &(ParseRequest){files->name, language, (const char *[]){NULL}, files,
                                                 .precompiled = precompiled});
}

START_TEST(a_broken_file_is_mended_and_its_gaps_are_named) {
    IrUnit *unit = parse_text("#include \"absent.h\"\n"
                              "EXPORT count_t count(job_t *job) { return job->size + SLACK; }\n"
                              "#ifdef GPU\nvoid drop(void *p) { cudaFree(p); }\n#endif\n",
                              _i, NULL);
    ck_assert_uint_eq(unit->function_count, 1);
    ck_assert_uint_eq(unit->gap_count, 1);
    ck_assert_int_eq(unit->gaps[0].kind, GAP_MISSING_HEADER);
    ck_assert_str_eq(unit->gaps[0].subject, "absent.h");
    ck_assert_uint_eq(unit->inclusion_count, 1);
    ck_assert_uint_eq(unit->skipped_count, 1);
    ck_assert_uint_eq(unit->skipped[0].line, 3);
    ck_assert_uint_eq(unit->skipped[0].end_line, 5);
    ir_unit_free(unit);
}
END_TEST

START_TEST(a_refused_precompiled_header_costs_nothing) {
    IrUnit *unit = parse_text("int one(void) { return 1; }\n", LANGUAGE_C, "/project/absent.pch");
    ck_assert_uint_eq(unit->function_count, 1);
    ck_assert_uint_eq(unit->gap_count, 0);
    ir_unit_free(unit);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, a_broken_file_is_mended_and_its_gaps_are_named, LANGUAGE_C, LANGUAGE_CXX + 1);
    tcase_add_test(tests, a_refused_precompiled_header_costs_nothing);
}
