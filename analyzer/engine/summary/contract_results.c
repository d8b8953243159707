// The contract of what a function gives its caller: its result, and the places that it was given to fill.
#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/enclosure.h"
#include "engine/state/holders.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_write.h"
#include "engine/state/outcome.h"
#include "engine/state/references.h"
#include "engine/state/value.h"
#include "engine/summary/contract.h"

// A `contiguous` keeps both of its results, its argument and a copy, since callers compare them.
enum { MAX_RESULTS = 2, MAX_TESTS_OF_RESULT = 12 };

static Guard held_in(const Frame *frame, const Term *cell, const Track *reference) {
    Guard held = GUARD_NEVER;
    for (const Holder *holder = reference->holders; holder; holder = holder->next)
        if (holder->address == cell) held = either(frame, held, unless(frame, holder->guard, holder->spare));
    return both(frame, held, frame->returned);
}

// It comes out of one of an array's owning slots, which the function has cleared.
static bool is_taken(Frame *frame, Term *value, Guard guard) {
    if (!term_is_provided(value) || enclosure_holding(value->left) != HOLDS_REFERENCE ||
        (value->track && (value->track->references || value->track->released)))
        return false;
    const Term *slot = value->left;
    while (slot->kind == TERM_FIELD) slot = slot->left;
    return slot->kind == TERM_ELEMENT && slot->right->kind != TERM_CONSTANT &&
           !unless(frame, guard, value_is_zero(frame, memory_read(frame, value->left)));
}

// It comes out of a container whose length the function has lowered.
static bool is_popped(Frame *frame, Term *value) {
    Enclosure from = value->kind == TERM_INITIAL ? enclosure_of(value->left) : (Enclosure){0};
    if (!from.array || from.holding != HOLDS_REFERENCE || (value->track && value->track->released))
        return false;
    // A list's node is freed instead.
    const Track *node = value->left->root->track;
    if (term_place(from.array)->container->node)
        return node && node->released && !(value->track && value->track->references);
    Term *length = container_length(frame, from.array);
    Term *shorter = term_offset(&frame->terms, term_unary(&frame->terms, TERM_INITIAL, length), -1);
    return length->cell && value_is(length->cell, shorter) && !(value->track && value->track->references);
}

// What a call within the circle gives is taken to be like what the other paths return.
static bool is_from_recursion(const Frame *frame, const Term *value) {
    return frame->function->is_recursive && term_is_blank(value) &&
           !(value->track && value->track->references);
}

// What the function leaves in its result, or in a place that its caller gave it to fill.
typedef struct {
    Term *cell;
    const Track *sample;
    uint32_t count;
    Guard owned, shared;
    bool is_mixed, must_merge, has_taken, has_unknown;
} Results;

static void note_result(Frame *frame, Results *results, Choice choice) {
    Guard returned =
        unless(frame, both(frame, choice.guard, frame->returned), term_is_zero(&frame->terms, choice.term));
    bool is_result = results->cell->kind == TERM_LOCAL;
    if (!returned || term_has(choice.term, TERM_IS_UNSET) ||
        (choice.term->kind >= TERM_INITIAL && choice.term->left == results->cell))
        return;
    results->count++;
    // A container may be empty, and is the only source whose pointer is tested.
    results->owned = either(frame, results->owned, is_popped(frame, choice.term) ? returned : choice.guard);
    results->has_taken |= is_taken(frame, choice.term, returned);
    const Track *track = choice.term->track;
    if (!track_is_object(track)) results->shared = either(frame, results->shared, returned);
    if (is_from_recursion(frame, choice.term) || is_popped(frame, choice.term) ||
        is_taken(frame, choice.term, returned)) {
        results->must_merge = true;
        return;
    }
    if (term_is_blank(choice.term) && !(track && track->references)) {
        results->has_unknown = true;
        return;
    }
    Guard held = track_is_counted(track) ? held_in(frame, results->cell, track) : GUARD_NEVER;
    if (held && (!results->sample || results->sample->referent)) results->sample = track;
    EACH_REFERENCE(reference, track) {
        Guard further = held_in(frame, results->cell, reference);
        if (further && !results->sample) results->sample = reference;
        results->must_merge |=
            is_result && further && !track_is_object(track) && term_anchor(choice.term)->kind != TERM_LOCAL;
        held = either(frame, held, further);
    }
    if (track) results->shared = either(frame, results->shared, both(frame, returned, track->shared));
    results->is_mixed |=
        unless(frame, both(frame, returned, track ? track->acquired : GUARD_ALWAYS), held) != GUARD_NEVER;
}

static void spend_results(Frame *frame, const Term *cell) {
    EACH_TRACK(track, frame) {
        Guard held = track_is_counted(track) ? held_in(frame, cell, track) : GUARD_NEVER;
        if (held) contract_spend(frame, track, held, track->acquired_at);
    }
}

static void give_up_results(Frame *frame, const Term *cell) {
    EACH_TRACK(track, frame) {
        Guard held = track_is_counted(track) ? held_in(frame, cell, track) : GUARD_NEVER;
        if (held) give_up(frame, track->term, held, on_loan(REASON_REFERENCE_COUNT));
    }
}

static Step last_store(const Frame *frame, const Term *cell) {
    EACH_CHOICE(choice, cell->cell) {
        const Event *store = choice->term->track ? track_store_at(choice->term->track, cell) : NULL;
        if (store && cell->kind != TERM_LOCAL) return store->step;
    }
    const IrInstruction *last = frame->function->ir->instructions;
    EACH_INSTRUCTION(at, frame->function) {
        const IrExpr *target =
            at->kind <= IR_CALL && at->target != IR_NONE ? &frame->function->ir->exprs[at->target] : NULL;
        if (target && target->kind == IR_VARIABLE && target->left == IR_RESULT) last = at;
    }
    return (Step){frame->function, last, NULL};
}

static Track *merged_result(Frame *frame, const Results *results) {
    const Track *sample = results->sample;
    Lineage lineage = sample ? sample->lineage : references_lineage(frame);
    IrId type = frame->function->ir->variables[IR_RESULT].record;
    if (!sample && results->cell->kind == TERM_FIELD)
        lineage.type = ((const Field *)results->cell->entity)->record;
    else if (!sample && type != IR_NONE)
        lineage.type = frame->function->unit->records[type];
    Track *merged = lifetime_acquire(frame, lineage, results->owned, NULL);
    merged->acquired_at = sample ? sample->acquired_at : last_store(frame, results->cell);
    merged->shared = results->shared;
    if (!sample) return merged;
    merged->sample = sample->sample;
    merged->kept_alive = sample->kept_alive;
    merged->kept_by = sample->kept_by;
    return merged;
}

// No other buffer's fate has to agree with the result's.
static bool has_only_result(const Frame *frame) {
    EACH_TRACK(track, frame) {
        bool is_callers = term_is_provided(track->term) && term_anchor(track->term)->kind == TERM_LOCAL;
        if (is_callers ? overlap(frame, track->released, frame->returned) && !track->gone
                       : track_is_buffer(track) && track->reached && !track->released && !track->gone &&
                             !track->lineage.is_enclosed)
            return false;
    }
    return true;
}

static void settle(Frame *frame, Term *cell) {
    Results results = {.cell = cell};
    EACH_CHOICE(choice, cell->cell) note_result(frame, &results, *choice);
    // What a slot held after a callee filled it is like what it held before.
    results.is_mixed |= results.has_unknown && !results.has_taken;
    // Its callers could not tell where it is theirs to release.
    if (cell->kind == TERM_LOCAL && results.is_mixed && results.sample &&
        frame_tests_own_value(frame, held_in(frame, cell, results.sample)) && !frame->function->is_recursive)
        give_up_results(frame, cell);
    bool is_known = results.sample || (results.must_merge && !frame->function->is_recursive);
    if (results.is_mixed || !is_known || (results.count <= MAX_RESULTS && !results.must_merge)) return;
    spend_results(frame, cell);
    results.owned = guard_simplify(frame->guards, results.owned, frame->returned);
    // An operation with many checks of its arguments gives its result or fails, as a modelled one does.
    bool is_checked = cell->kind == TERM_LOCAL &&
                      frame_is_tangled(frame, results.owned, MAX_TESTS_OF_RESULT) && has_only_result(frame);
    if (is_checked) results.owned = term_is_zero(&frame->terms, frame_fresh(frame, TERM_IS_STATUS));
    Track *merged = merged_result(frame, &results);
    merged->lineage.may_be_refused |= is_checked;
    ValueBuilder builder;
    value_start(&builder);
    value_add(frame, &builder, results.owned, merged->term);
    if (cell->kind == TERM_LOCAL)
        value_add(frame, &builder, guard_not(frame->guards, results.owned), term_constant(&frame->terms, 0));
    else
        value_add_all(frame, &builder, unless(frame, frame->returned, results.owned), cell->cell);
    cell->cell = value_finish(frame, &builder);
    contract_find_holders(frame);
}

// A pointer in the struct, or the variable, that an argument points to; or in a struct that is returned.
static bool is_output(const Term *cell) {
    const Term *root = cell->root;
    bool is_given = term_is_provided(root) && root->left->kind == TERM_LOCAL;
    if (cell->settled || !(is_given || (root->kind == TERM_LOCAL && root->number == IR_RESULT))) return false;
    return cell == root || (cell->kind == TERM_FIELD && enclosure_holding(cell) == HOLDS_REFERENCE &&
                            !enclosure_of((Term *)cell).array);
}

void contract_settle_results(Frame *frame) {
    bool is_pointer = frame->function->ir->variables[IR_RESULT].shape == IR_POINTER;
    for (guint i = 0; i < frame->cells->len; i++) {
        Term *cell = frame->cells->pdata[i];
        if (cell->kind == TERM_LOCAL ? cell->number == IR_RESULT && is_pointer
                                     : frame->program->has_counts && is_output(cell))
            settle(frame, cell);
    }
}
