// Keeps every term as `base + constant`, and every comparison as `symbol <= constant`.
#include "engine/logic/algebra.h"

// Deeper terms say nothing that a condition could use.
enum { MAX_DEPTH = 24 };
// Stands for the distance between two different objects: all that matters is that it is not zero.
static const int64_t FAR_APART = (int64_t)1 << 40;

typedef struct {
    Term *base; // NULL for a constant
    int64_t offset;
} Linear;

static int64_t wrapping_add(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + (uint64_t)b); }
static int64_t wrapping_subtract(int64_t a, int64_t b) { return (int64_t)((uint64_t)a - (uint64_t)b); }
static int64_t wrapping_multiply(int64_t a, int64_t b) { return (int64_t)((uint64_t)a * (uint64_t)b); }

static Linear linear(Term *term) {
    if (term->kind == TERM_CONSTANT) return (Linear){NULL, term->number};
    if (term->kind == TERM_SUM) return (Linear){term->left, term->number};
    return (Linear){term, 0};
}

static bool is_address(const Term *term) {
    return (term->kind >= TERM_FUNCTION && term->kind <= TERM_OBJECT) ||
           (term->kind >= TERM_FIELD && term->kind <= TERM_VIEW);
}

static bool is_operation(const Term *term, IrOperator op) {
    return term && term->kind == TERM_OPERATION && !term->entity && term->number == op;
}

static Term *vague(Terms *terms) { return term_unique(terms, TERM_FRESH, TERM_IS_VAGUE, GUARD_NEVER); }

static Term *operation(Terms *terms, IrOperator op, Term *a, Term *b) {
    if (a->depth > MAX_DEPTH || b->depth > MAX_DEPTH) return vague(terms);
    return term_make(terms, TERM_OPERATION, a, b, op, NULL);
}

Term *term_offset(Terms *terms, Term *term, int64_t offset) {
    if (!offset) return term;
    if (is_address(term)) return term_element(terms, term, term_constant(terms, offset), 1);
    Linear sum = linear(term);
    sum.offset = wrapping_add(sum.offset, offset);
    if (!sum.base) return term_constant(terms, sum.offset);
    return sum.offset ? term_make(terms, TERM_SUM, sum.base, NULL, sum.offset, NULL) : sum.base;
}

bool term_distance(Term *a, Term *b, int64_t *distance) {
    *distance = wrapping_subtract(linear(a).offset, linear(b).offset);
    return linear(a).base == linear(b).base;
}

// One index for two moves of a pointer, whose element sizes may differ.
static Term *join_indices(Terms *terms, Term *a, int64_t a_size, Term *b, int64_t *size) {
    if (a_size == *size) return term_arithmetic(terms, IR_ADD, a, b);
    if (a->kind == TERM_CONSTANT && a->number % *size == 0) return term_offset(terms, b, a->number / *size);
    *size = a_size;
    if (b->kind == TERM_CONSTANT && b->number % a_size == 0) return term_offset(terms, a, b->number / a_size);
    return vague(terms);
}

Term *term_element(Terms *terms, Term *pointer, Term *index, int64_t size) {
    if (term_is_null(index) || pointer->kind == TERM_CONSTANT) return pointer;
    size = MAX(size, 1);
    if (index->kind == TERM_CONSTANT) {
        index = term_constant(terms, wrapping_multiply(index->number, size));
        size = 1;
    }
    if (pointer->kind != TERM_ELEMENT) return term_make(terms, TERM_ELEMENT, pointer, index, size, NULL);
    index = join_indices(terms, pointer->right, pointer->number, index, &size);
    return term_element(terms, pointer->left, index, size);
}

static Term *subtract_bases(Terms *terms, Term *a, Term *b);

static Term *add_bases(Terms *terms, Term *a, Term *b) {
    if (!a || !b) return a ? a : b;
    if (is_address(a) != is_address(b))
        return is_address(a) ? term_element(terms, a, b, 1) : term_element(terms, b, a, 1);
    if (is_operation(b, IR_SUBTRACT) && term_is_null(b->left)) return subtract_bases(terms, a, b->right);
    if (is_operation(a, IR_SUBTRACT) && a->right == b) return a->left;
    return a->id < b->id ? operation(terms, IR_ADD, a, b) : operation(terms, IR_ADD, b, a);
}

// Something made during this function is nothing that existed before it, nor any other such thing.
static bool are_apart(const Term *a, const Term *b) {
    if (a->root == b->root) return false;
    if (is_address(a->root) && is_address(b->root)) return true;
    return (a->root->kind == TERM_OBJECT && term_has(b, TERM_IS_ENTRY)) ||
           (b->root->kind == TERM_OBJECT && term_has(a, TERM_IS_ENTRY));
}

static Term *subtract_bases(Terms *terms, Term *a, Term *b) {
    if (!b) return a;
    if (a == b) return term_constant(terms, 0);
    if (!a) return operation(terms, IR_SUBTRACT, term_constant(terms, 0), b);
    if (are_apart(a, b)) return term_constant(terms, a->id < b->id ? -FAR_APART : FAR_APART);
    if (is_operation(a, IR_ADD) && (a->left == b || a->right == b)) return a->left == b ? a->right : a->left;
    return operation(terms, IR_SUBTRACT, a, b);
}

static Term *add_or_subtract(Terms *terms, IrOperator op, Linear a, Linear b) {
    int64_t offset = op == IR_ADD ? wrapping_add(a.offset, b.offset) : wrapping_subtract(a.offset, b.offset);
    Term *base = op == IR_ADD ? add_bases(terms, a.base, b.base) : subtract_bases(terms, a.base, b.base);
    return base ? term_offset(terms, base, offset) : term_constant(terms, offset);
}

bool term_fold(IrOperator op, int64_t a, int64_t b, int64_t *result) {
    bool can_divide = b != 0 && b != -1, can_shift = b >= 0 && b < 64;
    switch (op) {
    case IR_ADD: *result = wrapping_add(a, b); return true;
    case IR_SUBTRACT: *result = wrapping_subtract(a, b); return true;
    case IR_MULTIPLY: *result = wrapping_multiply(a, b); return true;
    case IR_DIVIDE: *result = can_divide ? a / b : 0; return can_divide;
    case IR_REMAINDER: *result = can_divide ? a % b : 0; return can_divide;
    case IR_SHIFT_LEFT: *result = can_shift ? (int64_t)((uint64_t)a << b) : 0; return can_shift;
    case IR_SHIFT_RIGHT: *result = can_shift ? a >> b : 0; return can_shift;
    case IR_BIT_AND: *result = a & b; return true;
    case IR_BIT_OR: *result = a | b; return true;
    case IR_BIT_XOR: *result = a ^ b; return true;
    default: return false;
    }
}

// With the constant, if there is one, on the right.
static Term *commutative(Terms *terms, IrOperator op, Term *a, Term *b) {
    if (term_is_null(b)) return op == IR_MULTIPLY || op == IR_BIT_AND ? b : a;
    if (op == IR_MULTIPLY && b->kind == TERM_CONSTANT && b->number == 1) return a;
    // Masking an address aligns it, which leaves a pointer somewhere into the same buffer.
    if (op != IR_MULTIPLY && a->root->kind == TERM_OBJECT && (op != IR_BIT_AND || b->number <= 0))
        return term_element(terms, a, vague(terms), 1);
    return operation(terms, op, a, b);
}

static bool sets_or_clears_bits(const Term *term) {
    return (is_operation(term, IR_BIT_OR) || is_operation(term, IR_BIT_AND)) &&
           term->right->kind == TERM_CONSTANT;
}

// A mask or a shift goes inside the setting and clearing of flags, so that a test of one flag sees what was
// done to it, and nothing of the others.
static Term *select_bits(Terms *terms, IrOperator op, Term *flags, Term *by) {
    IrOperator inner = (IrOperator)flags->number;
    Term *changed = term_arithmetic(terms, op, flags->right, by);
    if (op == IR_BIT_AND && inner == IR_BIT_AND) return term_arithmetic(terms, op, flags->left, changed);
    if (op == IR_BIT_AND) by = term_constant(terms, by->number & ~changed->number);
    return term_arithmetic(terms, inner, term_arithmetic(terms, op, flags->left, by), changed);
}

Term *term_arithmetic(Terms *terms, IrOperator op, Term *a, Term *b) {
    if (op == IR_ADD || op == IR_SUBTRACT) return add_or_subtract(terms, op, linear(a), linear(b));
    int64_t folded;
    if (a->kind == TERM_CONSTANT && b->kind == TERM_CONSTANT && term_fold(op, a->number, b->number, &folded))
        return term_constant(terms, folded);
    bool commutes = op == IR_MULTIPLY || op >= IR_BIT_AND;
    bool swap = a->kind == TERM_CONSTANT || (b->kind != TERM_CONSTANT && b->id < a->id);
    Term *left = commutes && swap ? b : a, *right = commutes && swap ? a : b;
    if ((op == IR_BIT_AND || op == IR_SHIFT_RIGHT) && right->kind == TERM_CONSTANT &&
        sets_or_clears_bits(left))
        return select_bits(terms, op, left, right);
    if (commutes) return commutative(terms, op, left, right);
    return (op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT) && term_is_null(b) ? a : operation(terms, op, a, b);
}

static Guard at_least(Terms *terms, Term *term, int64_t bound) {
    return bound == INT64_MIN ? GUARD_ALWAYS : guard_not(terms->guards, term_at_most(terms, term, bound - 1));
}

static int64_t floor_divide(int64_t a, int64_t b) { return (a / b) - (a % b < 0); }

Guard term_at_most(Terms *terms, Term *term, int64_t bound) {
    if (term->kind == TERM_CONSTANT) return term->number <= bound;
    if (is_address(term) || term->kind == TERM_LITERAL || (term->is_positive && bound < 1))
        return GUARD_NEVER;
    if (term->kind == TERM_SUM) {
        int64_t shifted;
        if (__builtin_sub_overflow(bound, term->number, &shifted)) return term->number < 0;
        return term_at_most(terms, term->left, shifted);
    }
    if (is_operation(term, IR_MULTIPLY) && term->right->kind == TERM_CONSTANT && term->right->number > 0)
        return term_at_most(terms, term->left, floor_divide(bound, term->right->number));
    if (is_operation(term, IR_SUBTRACT) && bound != INT64_MIN) {
        if (term_is_null(term->left)) return at_least(terms, term->right, -bound);
        if (term->left->id > term->right->id)
            return at_least(
                terms, term_make(terms, TERM_OPERATION, term->right, term->left, IR_SUBTRACT, NULL), -bound);
    }
    return guard_at_most(terms->guards, term->id, bound);
}

Guard term_is_zero(Terms *terms, Term *term) {
    // `status |= call()` is zero only if every part is.
    if (is_operation(term, IR_BIT_OR))
        return guard_and(terms->guards, term_is_zero(terms, term->left), term_is_zero(terms, term->right));
    return guard_without(terms->guards, term_at_most(terms, term, 0), term_at_most(terms, term, -1));
}

static Guard is_equal(Terms *terms, Term *a, Term *b) {
    if (term_is_null(a) || term_is_null(b)) return term_is_zero(terms, term_is_null(a) ? b : a);
    if (a->kind == TERM_CONSTANT && b->kind != TERM_CONSTANT) return is_equal(terms, b, a);
    return term_is_zero(terms, term_arithmetic(terms, IR_SUBTRACT, a, b));
}

static Guard is_less(Terms *terms, Term *a, Term *b) {
    if (b->kind == TERM_CONSTANT) return guard_not(terms->guards, at_least(terms, a, b->number));
    if (a->kind == TERM_CONSTANT) return guard_not(terms->guards, term_at_most(terms, b, a->number));
    return term_at_most(terms, term_arithmetic(terms, IR_SUBTRACT, a, b), -1);
}

// Against a constant this is exact, with the negative numbers standing for the largest ones.
static Guard is_below(Terms *terms, Term *a, Term *b) {
    Guards *guards = terms->guards;
    Guard less = is_less(terms, a, b);
    if (a->kind != TERM_CONSTANT && b->kind != TERM_CONSTANT) return less;
    Guard a_is_large = term_at_most(terms, a, -1), b_is_large = term_at_most(terms, b, -1);
    return guard_choose(guards, a_is_large, guard_and(guards, b_is_large, less),
                        guard_or(guards, b_is_large, less));
}

Guard term_compare(Terms *terms, IrOperator op, bool is_unsigned, Term *a, Term *b) {
    if (op == IR_EQUAL) return is_equal(terms, a, b);
    if (op == IR_NOT_EQUAL) return guard_not(terms->guards, is_equal(terms, a, b));
    if (op == IR_LESS) return is_unsigned ? is_below(terms, a, b) : is_less(terms, a, b);
    return guard_not(terms->guards, term_compare(terms, IR_LESS, is_unsigned, b, a));
}
