// Different spellings of one number, address or condition must come out the same.
#include "engine/logic/algebra.h"
#include "unit.h"

typedef struct {
    Arena *arena;
    IrFunction function;
    Terms terms;
    Term *n, *m;
} Bench;

static void open_bench(Bench *bench) {
    *bench = (Bench){.arena = arena_new()};
    terms_init(&bench->terms, bench->arena, guards_new(UINT64_MAX), &bench->function);
    bench->n = term_unique(&bench->terms, TERM_FRESH, 0, GUARD_ALWAYS);
    bench->m = term_unique(&bench->terms, TERM_FRESH, 0, GUARD_ALWAYS);
}

static void close_bench(Bench *bench) {
    guards_free(bench->terms.guards);
    terms_clear(&bench->terms);
    arena_free(bench->arena);
}

START_TEST(equivalent_comparisons_are_one_guard) {
    Bench bench;
    open_bench(&bench);
    Terms *terms = &bench.terms;
    Term *zero = term_constant(terms, 0), *one = term_constant(terms, 1), *two = term_constant(terms, 2);
    Term *bytes = term_arithmetic(terms, IR_MULTIPLY, term_constant(terms, 4), bench.n);
    ck_assert_uint_eq(term_compare(terms, IR_LESS, false, one, bench.n),
                      term_compare(terms, IR_LESS_EQUAL, false, two, bench.n));
    ck_assert_uint_eq(term_compare(terms, IR_LESS, true, zero, bench.n),
                      term_compare(terms, IR_NOT_EQUAL, false, bench.n, zero));
    ck_assert_uint_eq(term_compare(terms, IR_LESS, false, zero, bytes),
                      term_compare(terms, IR_LESS, false, zero, bench.n));
    ck_assert_uint_eq(term_compare(terms, IR_LESS, false, bench.n, bench.m),
                      term_compare(terms, IR_LESS_EQUAL, false, term_offset(terms, bench.n, 1), bench.m));
    ck_assert(!guard_overlaps(terms->guards, term_compare(terms, IR_LESS, false, bench.n, bench.m),
                              term_compare(terms, IR_LESS, false, bench.m, bench.n)));
    close_bench(&bench);
}
END_TEST

START_TEST(a_pointer_moved_and_moved_back_is_itself) {
    Bench bench;
    open_bench(&bench);
    Terms *terms = &bench.terms;
    Term *buffer = term_unique(terms, TERM_OBJECT, 0, GUARD_ALWAYS);
    Term *inside = term_element(terms, buffer, term_constant(terms, 3), 4);
    ck_assert_ptr_eq(inside->root, buffer);
    ck_assert_ptr_eq(term_element(terms, inside, term_constant(terms, -12), 1), buffer);
    Term *back = term_arithmetic(terms, IR_SUBTRACT, term_constant(terms, 0), bench.n);
    ck_assert_ptr_eq(term_element(terms, term_element(terms, buffer, bench.n, 4), back, 4), buffer);
    ck_assert_uint_eq(term_is_zero(terms, buffer), GUARD_NEVER);
    close_bench(&bench);
}
END_TEST

START_TEST(undefined_arithmetic_is_left_unfolded) {
    Bench bench;
    open_bench(&bench);
    Terms *terms = &bench.terms;
    Term *lowest = term_constant(terms, INT64_MIN);
    ck_assert_int_eq(term_arithmetic(terms, IR_DIVIDE, lowest, term_constant(terms, -1))->kind,
                     TERM_OPERATION);
    ck_assert_int_eq(term_arithmetic(terms, IR_REMAINDER, lowest, term_constant(terms, 0))->kind,
                     TERM_OPERATION);
    ck_assert_int_eq(term_arithmetic(terms, IR_SHIFT_LEFT, lowest, term_constant(terms, 64))->kind,
                     TERM_OPERATION);
    ck_assert_uint_eq(term_compare(terms, IR_LESS, false, bench.n, lowest), GUARD_NEVER);
    close_bench(&bench);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, equivalent_comparisons_are_one_guard);
    tcase_add_test(tests, a_pointer_moved_and_moved_back_is_itself);
    tcase_add_test(tests, undefined_arithmetic_is_left_unfolded);
}
