// Builds values, and lifts the operations on terms to them. A value that grows too large turns vague.
#include "engine/state/value.h"

#include "engine/logic/algebra.h"
#include "engine/state/tangles.h"

#include <string.h>

enum { MAX_COMBINATIONS = 24 };

void value_add(Frame *frame, ValueBuilder *builder, Guard guard, Term *term) {
    if (!guard) return;
    for (uint32_t i = 0; i < builder->count; i++) {
        if (builder->choices[i].term != term) continue;
        builder->choices[i].guard = either(frame, builder->choices[i].guard, guard);
        return;
    }
    if (builder->count < VALUE_MAX_CHOICES) {
        builder->choices[builder->count++] = (Choice){guard, term};
        return;
    }
    builder->spilled = either(frame, builder->spilled, guard);
    g_array_append_val(frame->spills, ((Choice){guard, term}));
}

void value_add_all(Frame *frame, ValueBuilder *builder, Guard guard, const Value *value) {
    EACH_CHOICE(choice, value) value_add(frame, builder, both(frame, guard, choice->guard), choice->term);
}

const Value *value_finish(Frame *frame, ValueBuilder *builder) {
    if (builder->spilled)
        builder->choices[builder->count++] = (Choice){builder->spilled, frame_fresh(frame, TERM_IS_VAGUE)};
    if (builder->count == 0) return value_vague(frame);
    if (builder->count == 1) return builder->choices[0].term->alone;
    guards_spend(frame->guards, builder->count);
    Value *value = arena_alloc(frame->arena, sizeof(Value) + (builder->count * sizeof(Choice)));
    value->count = builder->count;
    memcpy(value->choices, builder->choices, builder->count * sizeof(Choice));
    return value;
}

const Value *value_constant(Frame *frame, int64_t number) {
    return term_constant(&frame->terms, number)->alone;
}

const Value *value_vague(Frame *frame) { return frame_fresh(frame, TERM_IS_VAGUE)->alone; }

const Value *value_of_guard(Frame *frame, Guard guard) {
    ValueBuilder builder;
    value_start(&builder);
    value_add(frame, &builder, guard, term_constant(&frame->terms, 1));
    value_add(frame, &builder, guard_not(frame->guards, guard), term_constant(&frame->terms, 0));
    return value_finish(frame, &builder);
}

const Value *value_choose(Frame *frame, Guard test, const Value *then, const Value *otherwise) {
    ValueBuilder builder;
    value_start(&builder);
    value_add_all(frame, &builder, test, then);
    value_add_all(frame, &builder, guard_not(frame->guards, test), otherwise);
    return value_finish(frame, &builder);
}

const Value *value_on_path(Frame *frame, const Value *value) {
    if (value->count == 1) return value;
    ValueBuilder builder;
    value_start(&builder);
    EACH_CHOICE(choice, value) {
        if (overlap(frame, choice->guard, frame->path)) builder.choices[builder.count++] = *choice;
    }
    return builder.count == value->count ? value : value_finish(frame, &builder);
}

bool value_has_object(const Value *value) {
    EACH_CHOICE(choice, value) {
        const Term *root = choice->term->root;
        bool is_owned = root->kind == TERM_OBJECT || (root->track && root->track->references);
        if (is_owned && choice->term->kind != TERM_CONTENTS) return true;
    }
    return false;
}

Guard value_is(const Value *value, const Term *term) {
    EACH_CHOICE(choice, value) {
        if (choice->term == term) return choice->guard;
    }
    return GUARD_NEVER;
}

Guard value_is_zero(Frame *frame, const Value *value) {
    Guard result = GUARD_NEVER;
    EACH_CHOICE(choice, value) {
        result = either(frame, result, both(frame, choice->guard, term_is_zero(&frame->terms, choice->term)));
    }
    return result;
}

Guard value_at_most(Frame *frame, const Value *value, int64_t bound) {
    Guard result = GUARD_NEVER;
    EACH_CHOICE(choice, value) {
        Guard holds = term_at_most(&frame->terms, choice->term, bound);
        result = either(frame, result, both(frame, choice->guard, holds));
    }
    return result;
}

static bool is_unknown_number(const Term *term) {
    return term_has(term->kind == TERM_SUM ? term->left : term, TERM_IS_NUMBER) ||
           term->kind == TERM_OPERATION ||
           (term->kind == TERM_FRESH && term_has(term, TERM_IS_VAGUE) && !term->candidates &&
            !term_has(term, TERM_IS_COUNTER));
}

// Sizes that differ from path to path, such as a transposed matrix's, share one test. With a test for each
// pair, a few checks of shapes would multiply every later path.
Guard value_compare(Frame *frame, IrOperator op, bool is_unsigned, const Value *a, const Value *b) {
    if (a->count * b->count > MAX_COMBINATIONS) return value_is_zero(frame, value_vague(frame));
    Guard result = GUARD_NEVER, among_sizes = GUARD_NEVER;
    uint32_t size_tests = 0;
    EACH_CHOICE(left, a) EACH_CHOICE(right, b) {
        Guard together = both(frame, left->guard, right->guard);
        if (!together) continue;
        Guard holds = term_compare(&frame->terms, op, is_unsigned, left->term, right->term);
        result = either(frame, result, both(frame, together, holds));
        if (holds <= GUARD_ALWAYS || !is_unknown_number(left->term) || !is_unknown_number(right->term))
            continue;
        among_sizes = either(frame, among_sizes, together);
        size_tests++;
    }
    if (size_tests < 2) return result;
    return guard_choose(frame->guards, among_sizes, tangles_stand_in(frame, both(frame, among_sizes, result)),
                        result);
}

// A pure function answers the same for a host block as for what that was copied from.
static Term *term_original(Term *pointer) {
    const Track *track = pointer ? pointer->track : NULL;
    bool is_host_copy =
        track_is_object(track) && !track_is_buffer(track) && track->copy_of && !track->is_gpu_copy;
    return is_host_copy && value_single(track->copy_of) ? value_single(track->copy_of) : pointer;
}

static Term *construct(Terms *terms, TermKind kind, Term *left, Term *right, int64_t number,
                       const void *entity) {
    switch (kind) {
    case TERM_FIELD:
        if (!((const Field *)entity)->is_loan) return term_field(terms, left, entity);
        break;
    case TERM_CONTAINER: return term_container(terms, left, entity);
    case TERM_ELEMENT: return term_element(terms, left, right, number);
    case TERM_VIEW:
        if (track_is_object(left->root->track) && left->root->track->lineage.is_outlived) return right;
        break;
    case TERM_BLOCK: return term_block(terms, left);
    case TERM_SUM: return term_offset(terms, left, number);
    case TERM_OPERATION:
        if (!entity) return term_arithmetic(terms, (IrOperator)number, left, right);
        right = term_original(right);
        if (((const Model *)entity)->compares && left->kind == TERM_OPERATION &&
            left->right->kind == TERM_LITERAL && right->kind == TERM_LITERAL)
            return term_constant(terms, left->right != right);
        break;
    default: break;
    }
    return term_make(terms, kind, left, right, number, entity);
}

// What a pure function reads in a block of host memory that this function made: the original of a copy, and
// else something that is settled but not worked out. Where the block could not be had, the call does not
// return.
static const Value *text_in(Frame *frame, const Value *argument) {
    Term *block = NULL;
    EACH_CHOICE(choice, argument) {
        if (term_is_null(choice->term)) continue;
        if (block || choice->term->root->kind != TERM_OBJECT || track_is_buffer(choice->term->root->track))
            return argument;
        block = choice->term;
    }
    if (!block) return argument;
    return term_original(block) == block ? value_vague(frame) : block->alone;
}

const Value *value_combine(Frame *frame, TermKind kind, const Value *left, const Value *right, int64_t number,
                           const void *entity) {
    if (kind == TERM_OPERATION && entity) right = text_in(frame, right);
    if (left->count == 1 && (!right || right->count == 1))
        return construct(&frame->terms, kind, value_single(left), right ? value_single(right) : NULL, number,
                         entity)
            ->alone;
    // Sizes and indices that differ from path to path are not worth their guards.
    if (right && left->count * right->count > (kind == TERM_OPERATION ? 4 : MAX_COMBINATIONS)) {
        if (kind == TERM_OPERATION && !value_has_object(left)) return value_vague(frame);
        right = value_vague(frame);
    }
    ValueBuilder builder;
    value_start(&builder);
    EACH_CHOICE(a, left) for (uint32_t i = 0; i < (right ? right->count : 1); i++) {
        Choice b = right ? right->choices[i] : (Choice){GUARD_ALWAYS, NULL};
        Guard together = both(frame, a->guard, b.guard);
        if (together)
            value_add(frame, &builder, together,
                      construct(&frame->terms, kind, a->term, b.term, number, entity));
    }
    return value_finish(frame, &builder);
}

void value_note_possible(const Value *value, uint32_t possible) {
    if (!possible) return;
    EACH_CHOICE(choice, value)
    if (choice->term->kind == TERM_INITIAL || choice->term->kind == TERM_FRESH)
        choice->term->possible |= possible;
}
