// Checks guards against truth tables, over three symbols that each take five values.
#include "engine/logic/guard.h"
#include "unit.h"

#include <glib.h>

enum { SYMBOLS = 3, VALUES = 5, LOWEST = -2, POINTS = VALUES * VALUES * VALUES, FORMULAS = 300 };

typedef struct {
    Guard guard;
    bool truth[POINTS];
} Formula;

static int value_at(int point, uint32_t symbol) {
    for (; symbol > 1; symbol--) point /= VALUES;
    return LOWEST + (point % VALUES);
}

static bool holds(const Guards *guards, Guard guard, int point) {
    while (guard > GUARD_ALWAYS) {
        GuardNode node = guard_node(guards, guard);
        guard = value_at(point, node.symbol) <= node.bound ? node.low : node.high;
    }
    return guard;
}

static Formula *random_formulas(Guards *guards) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Formula *formulas = g_new0(Formula, FORMULAS);
    int count = 0;
    for (uint32_t symbol = 1; symbol <= SYMBOLS; symbol++) {
        for (int bound = LOWEST; bound < LOWEST + VALUES - 1; bound++, count++) {
            formulas[count].guard = guard_at_most(guards, symbol, bound);
            for (int point = 0; point < POINTS; point++)
                formulas[count].truth[point] = value_at(point, symbol) <= bound;
        }
    }
    for (; count < FORMULAS; count++) {
        const Formula *a = &formulas[g_rand_int_range(random, 0, count)];
        const Formula *b = &formulas[g_rand_int_range(random, 0, count)];
        const Formula *c = &formulas[g_rand_int_range(random, 0, count)];
        formulas[count].guard = guard_choose(guards, a->guard, guard_not(guards, b->guard), c->guard);
        for (int point = 0; point < POINTS; point++)
            formulas[count].truth[point] = a->truth[point] ? !b->truth[point] : c->truth[point];
    }
    return formulas;
}

START_TEST(guards_are_equal_exactly_when_their_truth_tables_are) {
    Guards *guards = guards_new(UINT64_MAX);
    g_autofree Formula *formulas = random_formulas(guards);
    int wrong = 0;
    for (const Formula *a = formulas; a < formulas + FORMULAS; a++) {
        for (int point = 0; point < POINTS; point++)
            wrong += holds(guards, a->guard, point) != a->truth[point];
        for (const Formula *b = formulas; b < a; b++)
            wrong += (a->guard == b->guard) != (memcmp(a->truth, b->truth, sizeof a->truth) == 0);
    }
    ck_assert_int_eq(wrong, 0);
    guards_free(guards);
}
END_TEST

START_TEST(simplifying_changes_nothing_where_it_matters) {
    Guards *guards = guards_new(UINT64_MAX);
    g_autofree Formula *formulas = random_formulas(guards);
    int wrong = 0;
    for (const Formula *a = formulas; a < formulas + FORMULAS; a++) {
        for (const Formula *care = formulas; care < formulas + FORMULAS; care += 7) {
            Guard together = guard_and(guards, a->guard, care->guard);
            wrong +=
                guard_and(guards, guard_simplify(guards, a->guard, care->guard), care->guard) != together;
            wrong += guard_overlaps(guards, a->guard, care->guard) != (together != GUARD_NEVER);
        }
    }
    ck_assert_int_eq(wrong, 0);
    guards_free(guards);
}
END_TEST

static bool is_first(const void *context, uint32_t symbol) { return !context && symbol == 1; }

START_TEST(forgetting_a_symbol_lets_it_take_any_value) {
    Guards *guards = guards_new(UINT64_MAX);
    g_autofree Formula *formulas = random_formulas(guards);
    int wrong = 0;
    for (const Formula *a = formulas; a < formulas + FORMULAS; a++) {
        Guard forgotten = guard_forget(guards, a->guard, is_first, NULL);
        for (int point = 0; point < POINTS; point += VALUES)
            wrong += holds(guards, forgotten, point) != (memchr(a->truth + point, true, VALUES) != NULL);
    }
    ck_assert_int_eq(wrong, 0);
    guards_free(guards);
}
END_TEST

START_TEST(independent_conditions_add_up) {
    Guards *guards = guards_new(UINT64_MAX);
    Guard all = GUARD_ALWAYS;
    for (uint32_t flag = 1; flag < 200; flag += 2)
        all = guard_and(guards, all,
                        guard_or(guards, guard_at_most(guards, flag, 0), guard_at_most(guards, flag + 1, 0)));
    ck_assert_uint_eq(guard_size(guards, all, 1000), 200);
    guards_free(guards);
}
END_TEST

START_TEST(the_budget_counts_steps) {
    Guards *guards = guards_new(50);
    ck_assert(!guards_exhausted(guards));
    g_free(random_formulas(guards));
    ck_assert(guards_exhausted(guards));
    guards_free(guards);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, guards_are_equal_exactly_when_their_truth_tables_are);
    tcase_add_test(tests, simplifying_changes_nothing_where_it_matters);
    tcase_add_test(tests, forgetting_a_symbol_lets_it_take_any_value);
    tcase_add_test(tests, independent_conditions_add_up);
    tcase_add_test(tests, the_budget_counts_steps);
}
