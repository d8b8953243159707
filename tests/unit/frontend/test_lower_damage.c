// Code that did not parse: what is kept of it, and what is said about the rest.
#include "frontend/support_lower.h"
#include "unit.h"

#include <glib.h>

static const LoweringCase CASES[] = {
    {.claim = "a call keeps the arguments that parsed",
     .source = "struct L { void *w; }; void f(struct L *l) { copy(UNKNOWN, l->w, 4); }",
     .expected = "b0: copy(?, l->w, 4); return",
     .has_gap = true},
    {.claim = "an unknown constant is not invented",
     .source = "void f(int e, void *p) { if (e != UNKNOWN) drop(p); }",
     .expected = "b0: if (e != ?) b1 else b2 | b1: drop(p); goto b2 | b2: return",
     .has_gap = true},
    {.claim = "a dropped return still returns",
     .source = "int f(void *p) { if (test()) { drop(p); return UNKNOWN; } drop(p); return 0; }",
     .expected = "b0: $2 = test(); if $2 b1 else b2 | b1: drop(p); $result = ?; return | b2: drop(p); "
                 "$result = 0; return",
     .has_gap = true},
    {.claim = "a variable of unknown type is kept",
     .source = "void f(stream_t s) { drop(&s); }",
     .expected = "b0: drop(&s); return"},
    {.claim = "a struct with an unknown field is kept",
     .source = "typedef struct { stream_t s; void *p; } T; void f(void *p) { T t = {.p = p}; drop(t.p); }",
     .expected = "b0: t = {}; t.p = p; drop(t.p); return"},
    {.claim = "a dropped statement names the places in it",
     .source = "struct L { void *w; }; void *g; void f(struct L *l, void *other) { status_t e = "
               "release(l->w, g); }",
     .expected = "b0: lost(&l->w, &@g); return",
     .has_gap = true},
    {.claim = "also through a macro",
     .source = "#define FREE(x) do { status_t e = release(x, all); } while (0)\n"
               "void f(void *p, void *all, void *other) { FREE(p); }",
     .expected = "b0: lost(&all, &p); return",
     .has_gap = true},
    {.claim = "a dropped loop may jump",
     .source = "void f(void **a) { for (index_t i = 0; i < 2; i++) { if (!a[i]) return; drop(a[i]); } }",
     .expected = "b0: lost jump(&a); return",
     .has_gap = true},
    {.claim = "a dropped label is still reached",
     .source = "void f(int n, void *p) { switch (n) { case 1: return; case UNKNOWN: drop(p); } }",
     .expected =
         "b0: if (n == 1) b1 else b2 | b1: return | b2: if ? b3 else b4 | b3: drop(p); goto b4 | b4: return",
     .has_gap = true},
    {.claim = "an unknown macro may assign",
     .source = "void f(void *p) { RENEW(p); }",
     .expected = "b0: RENEW(p); lost(&p); return"},
    {.claim = "skipped text and empty macros are no loss",
     .source = "#define TRACE(x)\n"
               "stream_t s; void f(void *p) { TRACE(p);\n"
               "#if 0\n"
               "drop(p);\n"
               "#endif\n"
               "test(); }",
     .expected = "b0: test(); return"},
    {.claim = "a wrong pointer type is no loss",
     .source = "void g(int **); void f(float *p) { g(&p); }",
     .expected = "b0: g(&p); return"},
};

START_TEST(lowers_to_the_expected_blocks) { expect_case("case.c", &CASES[_i]); }
END_TEST

START_TEST(a_gap_names_the_function_and_the_first_error) {
    IrUnit *unit = lower_source(
        "a.c", "void whole(void) {}\nvoid broken(void *p) {\n  handle_t h = open(p);\n  other_t o;\n}\n",
        NULL);
    ck_assert_uint_eq(unit->gap_count, 1);
    ck_assert_int_eq(unit->gaps[0].kind, GAP_LOST_CODE);
    ck_assert_str_eq(unit->gaps[0].subject, "broken");
    ck_assert_uint_eq(unit->gaps[0].where.line, 3);
    ck_assert_ptr_nonnull(g_strrstr(unit->gaps[0].cause, "handle_t"));
    ir_unit_free(unit);
}
END_TEST

START_TEST(a_function_that_is_dropped_whole_is_a_gap) {
    IrUnit *unit = lower_source(
        "a.cpp", "void drop(void *);\nvoid Missing::close(void *p) { drop(p); }\nvoid kept() {}\n", NULL);
    ck_assert_uint_eq(unit->gap_count, 1);
    ck_assert_str_eq(unit->gaps[0].subject, "close");
    ck_assert_uint_eq(unit->gaps[0].where.line, 2);
    ir_unit_free(unit);
}
END_TEST

START_TEST(a_lost_call_of_an_overloaded_name_loses_its_arguments) {
    IrUnit *unit = lower_source(
        "a.cpp", "void g(int *); void g(float *);\ntemplate <class T> void f(T o, T *p) { o.run(g, p); }\n",
        NULL);
    expect_blocks(unit, "f", "b0: lost(&o); lost(&o, &p); return", "overloads");
    ir_unit_free(unit);
}
END_TEST

START_TEST(nesting_past_the_limit_is_a_gap) {
    g_autoptr(GString) source = g_string_new("int f(int x) { return x");
    for (int i = 0; i < 1200; i++) g_string_append(source, " + x");
    g_string_append(source, "; }");
    IrUnit *unit = lower_source("a.c", source->str, NULL);
    ck_assert_uint_eq(unit->gap_count, 1);
    ck_assert_int_eq(unit->gaps[0].kind, GAP_BUDGET);
    ck_assert_int_eq(lowered_function(unit, "f")->instructions[0].kind, IR_LOST);
    ir_unit_free(unit);
}
END_TEST

START_TEST(a_chain_of_else_if_is_not_nesting) {
    enum { ARMS = 1200 };
    g_autoptr(GString) source = g_string_new("void g(int); void f(int x) {");
    for (int i = 0; i < ARMS; i++) g_string_append_printf(source, "if (x == %d) g(%d); else\n", i, i);
    g_string_append(source, "; }");
    IrUnit *unit = lower_source("a.c", source->str, NULL);
    ck_assert_uint_eq(unit->gap_count, 0);
    ck_assert_uint_eq(lowered_function(unit, "f")->instruction_count, ARMS);
    ir_unit_free(unit);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, lowers_to_the_expected_blocks, 0, (int)G_N_ELEMENTS(CASES));
    tcase_add_test(tests, a_gap_names_the_function_and_the_first_error);
    tcase_add_test(tests, a_function_that_is_dropped_whole_is_a_gap);
    tcase_add_test(tests, a_lost_call_of_an_overloaded_name_loses_its_arguments);
    tcase_add_test(tests, nesting_past_the_limit_is_a_gap);
    tcase_add_test(tests, a_chain_of_else_if_is_not_nesting);
}
