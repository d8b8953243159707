// A path is a range for each tested term. Terms that share an unknown form a group, and each group is
// searched on its own, over the numbers at which its tests change.
#include "engine/logic/witness.h"

#include "engine/logic/algebra.h"

enum { MAX_PATHS = 48, MAX_TESTS = 64, MAX_UNKNOWNS = 6, MAX_SUMS = 64, MAX_CANDIDATES = 80 };
enum { MAX_DEPTH = 12, MAX_STEPS = 100000 };
// Large numbers: one with every bit, and one that every small number and block size divides.
static const int64_t ALL_BITS = INT32_MAX, ROUND = (int64_t)45045 << 12;

typedef struct {
    const Term *term;
    int64_t low, high;
    bool is_grouped;
    uint32_t needs; // how many of its group's unknowns, in order, must have a value before it can be tried
} Test;

typedef struct {
    Test tests[MAX_TESTS];
    uint32_t count;
} Path;

typedef struct {
    Test *tests[MAX_TESTS];
    const Term *unknowns[MAX_UNKNOWNS];
    int64_t values[MAX_UNKNOWNS], candidates[MAX_CANDIDATES];
    uint32_t test_count, unknown_count, candidate_count, steps;
    bool is_too_large;
} Group;

static bool is_arithmetic(const Term *term) {
    return term->depth <= MAX_DEPTH &&
           (term->kind == TERM_SUM || (term->kind == TERM_OPERATION && !term->entity));
}

static void read_path(const Terms *terms, Guard guard, Path *path) {
    path->count = 0;
    while (guard > GUARD_ALWAYS) {
        GuardNode node = guard_node(terms->guards, guard);
        const Term *term = terms->all[node.symbol];
        guard = node.low ? node.low : node.high;
        if (term_has(term, TERM_IS_STATUS | TERM_IS_VAGUE)) continue;
        if (!path->count || path->tests[path->count - 1].term != term) {
            if (path->count == MAX_TESTS) return;
            path->tests[path->count++] = (Test){.term = term, .low = INT64_MIN, .high = INT64_MAX};
        }
        Test *test = &path->tests[path->count - 1];
        if (node.low)
            test->high = MIN(test->high, node.bound);
        else
            test->low = MAX(test->low, node.bound + 1);
    }
}

static uint32_t index_of(const Group *group, const Term *unknown) {
    uint32_t index = 0;
    while (index < group->unknown_count && group->unknowns[index] != unknown) index++;
    return index;
}

static bool mentions(const Group *group, const Term *term) {
    if (!term) return false;
    if (is_arithmetic(term)) return mentions(group, term->left) || mentions(group, term->right);
    return index_of(group, term) < group->unknown_count;
}

static void add_unknowns(Group *group, const Term *term) {
    if (!term || term->kind == TERM_CONSTANT || group->is_too_large) return;
    if (is_arithmetic(term)) {
        add_unknowns(group, term->left);
        add_unknowns(group, term->right);
    } else if (!mentions(group, term)) {
        group->is_too_large = group->unknown_count == MAX_UNKNOWNS;
        if (!group->is_too_large) group->unknowns[group->unknown_count++] = term;
    }
}

static void add_test(Group *group, Test *test) {
    add_unknowns(group, test->term);
    test->is_grouped = true;
    test->needs = group->unknown_count;
    group->tests[group->test_count++] = test;
}

static void gather(Group *group, Path *path, Test *first) {
    add_test(group, first);
    for (uint32_t known = 0; known < group->test_count;) {
        known = group->test_count;
        for (Test *test = path->tests; test < path->tests + path->count; test++)
            if (!test->is_grouped && mentions(group, test->term)) add_test(group, test);
    }
}

static void add_candidate(Group *group, int64_t number) {
    for (uint32_t i = 0; i < group->candidate_count; i++)
        if (group->candidates[i] == number) return;
    group->is_too_large |= group->candidate_count == MAX_CANDIDATES;
    if (!group->is_too_large) group->candidates[group->candidate_count++] = number;
}

static int64_t apply(IrOperator op, int64_t a, int64_t b) {
    int64_t result = 0;
    return term_fold(op, a, b, &result) ? result : 0;
}

static void add_around(Group *group, int64_t number) {
    for (int64_t step = -1; step <= 1; step++) add_candidate(group, apply(IR_ADD, number, step));
}

// The left operand that gives about `result`, where the right one is `constant`.
static int64_t undo(IrOperator op, int64_t result, int64_t constant) {
    switch (op) {
    case IR_MULTIPLY: return apply(IR_DIVIDE, result, constant);
    case IR_DIVIDE: return apply(IR_MULTIPLY, result, constant);
    case IR_SHIFT_LEFT: return apply(IR_SHIFT_RIGHT, result, constant);
    case IR_SHIFT_RIGHT: return apply(IR_SHIFT_LEFT, result, constant);
    default: return result;
    }
}

// Adds the values of the term's unknowns at which it comes to about `result`.
static void add_solutions(Group *group, const Term *term, int64_t result) {
    if (term->kind == TERM_CONSTANT) {
        add_around(group, term->number);
    } else if (!is_arithmetic(term)) {
        add_around(group, result);
    } else if (term->kind == TERM_SUM) {
        add_solutions(group, term->left, apply(IR_SUBTRACT, result, term->number));
    } else {
        bool is_known = term->right->kind == TERM_CONSTANT;
        add_solutions(group, term->left,
                      is_known ? undo((IrOperator)term->number, result, term->right->number) : result);
        add_solutions(group, term->right, result);
    }
}

// Two tests may need a number that neither names, such as one with both of their bits.
static void add_sums(Group *group) {
    uint32_t count = group->candidate_count;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j <= i && group->candidate_count < MAX_SUMS; j++)
            add_candidate(group, apply(IR_ADD, group->candidates[i], group->candidates[j]));
}

static void choose_candidates(Group *group) {
    add_around(group, 0);
    add_around(group, 3);
    for (uint32_t i = 0; i < group->test_count; i++) {
        const Test *test = group->tests[i];
        if (test->low != INT64_MIN) add_solutions(group, test->term, test->low);
        if (test->high != INT64_MAX) add_solutions(group, test->term, test->high);
    }
    add_sums(group);
    add_candidate(group, ALL_BITS);
    add_candidate(group, ROUND);
}

static int64_t value_of(Group *group, const Term *term) {
    group->steps++;
    if (term->kind == TERM_CONSTANT) return term->number;
    if (!is_arithmetic(term)) return group->values[index_of(group, term)];
    int64_t left = value_of(group, term->left);
    return term->kind == TERM_SUM ? apply(IR_ADD, left, term->number)
                                  : apply((IrOperator)term->number, left, value_of(group, term->right));
}

static bool passes(Group *group, uint32_t known) {
    for (uint32_t i = 0; i < group->test_count; i++) {
        const Test *test = group->tests[i];
        if (test->needs != known) continue;
        int64_t value = value_of(group, test->term);
        if (value < test->low || value > test->high) return false;
    }
    return true;
}

static bool search(Group *group, uint32_t known) {
    if (known == group->unknown_count) return true;
    for (uint32_t i = 0; i < group->candidate_count; i++) {
        if (++group->steps > MAX_STEPS) return true;
        group->values[known] = group->candidates[i];
        if (passes(group, known + 1) && search(group, known + 1)) return true;
    }
    return false;
}

static bool is_possible(Group *group) {
    if (group->is_too_large || (group->test_count == 1 && !is_arithmetic(group->tests[0]->term))) return true;
    choose_candidates(group);
    return group->is_too_large || search(group, 0);
}

static bool fits_its_type(const Test *test) {
    uint32_t possible = test->term->possible;
    for (int64_t value = MAX(test->low, 0); value <= MIN(test->high, IR_MAX_POSSIBLE); value++)
        if (possible >> value & 1) return true;
    return !possible;
}

static Guard guard_of(Guards *guards, const Test *test) {
    uint32_t symbol = test->term->id;
    return guard_without(guards,
                         test->high == INT64_MAX ? GUARD_ALWAYS : guard_at_most(guards, symbol, test->high),
                         test->low == INT64_MIN ? GUARD_NEVER : guard_at_most(guards, symbol, test->low - 1));
}

static Guard without_contradictions(Guards *guards, Guard guard, Path *path) {
    for (Test *test = path->tests; test < path->tests + path->count; test++) {
        if (!fits_its_type(test)) guard = guard_without(guards, guard, guard_of(guards, test));
        if (test->is_grouped) continue;
        Group group = {0};
        gather(&group, path, test);
        if (is_possible(&group)) continue;
        Guard together = GUARD_ALWAYS;
        for (uint32_t i = 0; i < group.test_count; i++)
            together = guard_and(guards, together, guard_of(guards, group.tests[i]));
        guard = guard_without(guards, guard, together);
    }
    return guard;
}

Guard witness_prune(const Terms *terms, Guard guard) {
    Guard before = GUARD_NEVER;
    for (int tried = 0; tried < MAX_PATHS && guard != before && !guards_exhausted(terms->guards); tried++) {
        Path path;
        read_path(terms, guard, &path);
        before = guard;
        guard = without_contradictions(terms->guards, guard, &path);
    }
    return guard;
}
