// Expressions to values, and conditions to guards.
#include "engine/execute/evaluate.h"

#include "engine/execute/elements.h"
#include "engine/logic/algebra.h"
#include "engine/state/counting.h"
#include "engine/state/doors.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_write.h"
#include "engine/state/tangles.h"
#include "engine/state/value.h"

static const IrExpr *expr_at(const Frame *frame, IrId id) { return &frame->function->ir->exprs[id]; }

static bool is_comparison(const IrExpr *expr) { return expr->kind == IR_BINARY && expr->op >= IR_EQUAL; }

// A limit that is younger than the counter may move with it.
static bool is_fixed_limit(const Term *limit, const Term *counter) {
    return limit && limit->id < counter->id;
}

// A loop's test on its counter asks whether there is a second iteration at all, and shows where the last is.
static const Value *test_rising(Frame *frame, IrOperator op, const Value *value, const Value *limit) {
    Term *counter = value_single(value), *end = value_single(limit);
    if (!counter || !term_has(counter, TERM_IS_COUNTER) || !counter->left || counter->right) return value;
    if (is_fixed_limit(end, counter)) counter->right = term_offset(&frame->terms, end, op == IR_LESS_EQUAL);
    return counter->left->alone;
}

static const Value *test_falling(Frame *frame, IrOperator op, const Value *value, const Value *limit) {
    Term *tested = value_single(value), *end = value_single(limit);
    int64_t offset = tested && tested->kind == TERM_SUM ? tested->number : 0;
    Term *counter = offset ? tested->left : tested;
    if (!counter || !term_has(counter, TERM_COUNTS_DOWN) || counter->left || !counter->right) return value;
    if (is_fixed_limit(end, counter))
        counter->left = term_offset(&frame->terms, end, (op != IR_LESS_EQUAL) - offset);
    return term_offset(&frame->terms, counter->right, offset - 1)->alone;
}

// Where a new buffer equals an unknown pointer, whatever gave that pointer holds the buffer too.
static void note_alias(Frame *frame, const Value *buffers, const Value *others, Guard equal) {
    if (!value_has_object(buffers)) return;
    EACH_CHOICE(buffer, buffers) EACH_CHOICE(other, others) {
        if (!track_is_buffer(buffer->term->track) || term_anchor(other->term)->kind != TERM_FRESH) continue;
        Guard here = on_path(frame, both(frame, equal, both(frame, buffer->guard, other->guard)));
        give_up(frame, buffer->term, here, because(REASON_ALIASED));
    }
}

// A variable that is null or the caller's pointer serves as a flag: where that pointer was used, it is not
// null.
static Guard where_used(Frame *frame, const Value *tested) {
    Guard used = GUARD_NEVER;
    if (tested->count != 2 || !value_is(tested, term_constant(&frame->terms, 0))) return used;
    EACH_CHOICE(choice, tested) {
        const Track *track = term_is_provided(choice->term) ? choice->term->track : NULL;
        if (track) used = both(frame, choice->guard, track->used);
    }
    return used;
}

static Guard compare(Frame *frame, const IrExpr *expr) {
    const Value *left = evaluate(frame, expr->left), *right = evaluate(frame, expr->right);
    if (frame->is_in_loop_test && expr->op != IR_EQUAL) {
        right = test_falling(frame, expr->op, right, left);
        left = test_rising(frame, expr->op, left, right);
        if (expr->op == IR_NOT_EQUAL) left = test_falling(frame, expr->op, left, right);
    }
    Guard test = value_compare(frame, expr->op, expr->is_unsigned, left, right);
    if (expr->op == IR_EQUAL || expr->op == IR_NOT_EQUAL) {
        Guard equal = expr->op == IR_EQUAL ? test : guard_not(frame->guards, test);
        if (value_single(right) && term_is_null(value_single(right))) {
            equal = unless(frame, equal, where_used(frame, left));
            test = expr->op == IR_EQUAL ? equal : guard_not(frame->guards, equal);
        }
        note_alias(frame, left, right, equal);
        note_alias(frame, right, left, equal);
    }
    bool is_real =
        expr_at(frame, expr->left)->shape == IR_REAL || expr_at(frame, expr->right)->shape == IR_REAL;
    return is_real ? tangles_test_of_data(frame, test) : test;
}

Guard evaluate_condition(Frame *frame, IrId expr) {
    if (is_comparison(expr_at(frame, expr))) return compare(frame, expr_at(frame, expr));
    const Value *value = evaluate(frame, expr);
    if (frame->is_in_loop_test) value = test_falling(frame, IR_NOT_EQUAL, value, value_constant(frame, 0));
    return either(frame, guard_not(frame->guards, value_is_zero(frame, value)), where_used(frame, value));
}

// A release reads the count again, to see whether it was the last.
static bool is_lowered_count(const Value *addresses) {
    EACH_CHOICE(address, addresses) {
        if (!term_counts_references(address->term) || !address->term->cell) continue;
        EACH_CHOICE(count, address->term->cell) {
            if (count->term->is_positive) return true;
        }
    }
    return false;
}

const Value *evaluate_access(Frame *frame, IrId expr) {
    const Value *addresses = evaluate(frame, expr);
    if (expr_at(frame, expr)->kind == IR_VARIABLE || is_lowered_count(addresses)) return addresses;
    frame->now.touched = expr;
    lifetime_use(frame, addresses, GUARD_ALWAYS, NULL);
    frame->now.touched = IR_NONE;
    return addresses;
}

const Value *evaluate_aggregate(Frame *frame, IrId id) {
    const IrExpr *expr = expr_at(frame, id);
    if (expr->kind == IR_LOAD) return evaluate_access(frame, expr->left);
    return value_vague(frame);
}

static const Value *load(Frame *frame, const IrExpr *expr) {
    const Value *addresses = evaluate_access(frame, expr->left);
    IrExprKind place = expr_at(frame, expr->left)->kind;
    // The numbers in an array are data: nothing is gained by telling one from another.
    if (expr->shape == IR_REAL && place != IR_VARIABLE && place != IR_GLOBAL && place != IR_FIELD)
        return frame_fresh(frame, 0)->alone;
    if (place != IR_VARIABLE) elements_note_read(frame, addresses);
    const Value *value = memory_load_value(frame, addresses);
    value_note_possible(value, (uint32_t)expr->value);
    return value;
}

const Value *evaluate(Frame *frame, IrId expr_id) {
    const IrExpr *expr = expr_at(frame, expr_id);
    const Unit *unit = frame->function->unit;
    Terms *terms = &frame->terms;
    guards_spend(frame->guards, 1);
    switch ((IrExprKind)expr->kind) {
    case IR_CONSTANT: return value_constant(frame, expr->value);
    case IR_LITERAL: return term_make(terms, TERM_LITERAL, NULL, NULL, expr->value, NULL)->alone;
    case IR_OPAQUE: break;
    case IR_VARIABLE: return term_local(terms, expr->left)->alone;
    case IR_GLOBAL: return term_make(terms, TERM_GLOBAL, NULL, NULL, 0, unit->symbols[expr->left])->alone;
    case IR_FUNCTION: return term_make(terms, TERM_FUNCTION, NULL, NULL, 0, unit->symbols[expr->left])->alone;
    case IR_FIELD:
    case IR_CONTAINER:
        return value_combine(frame, expr->kind == IR_FIELD ? TERM_FIELD : TERM_CONTAINER,
                             evaluate(frame, expr->left), NULL, 0, unit->fields[expr->right]);
    case IR_DECAY: return value_combine(frame, TERM_DECAY, evaluate(frame, expr->left), NULL, 0, NULL);
    case IR_LOAD: return load(frame, expr);
    case IR_ELEMENT:
    case IR_BINARY: {
        if (is_comparison(expr)) return value_of_guard(frame, compare(frame, expr));
        const Value *left = evaluate(frame, expr->left), *right = evaluate(frame, expr->right);
        if (expr->kind == IR_ELEMENT)
            return value_combine(frame, TERM_ELEMENT, left, right, expr->value, NULL);
        return value_combine(frame, TERM_OPERATION, left, right, expr->op, NULL);
    }
    }
    return value_vague(frame);
}
