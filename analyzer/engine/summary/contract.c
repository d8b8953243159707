// The contracts of releases and of results.
#include "engine/summary/contract.h"

#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/enclosure.h"
#include "engine/state/holders.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_write.h"
#include "engine/state/outcome.h"
#include "engine/state/references.h"
#include "engine/state/value.h"

// A `contiguous` keeps both of its results, its argument and a copy, since callers compare them.
enum { MAX_RESULTS = 2 };

void contract_spend(Frame *frame, Track *reference, Guard guard, Step step) {
    Track *object = reference->referent ? reference->referent : reference;
    const Effect *release = frame->program->drop;
    object->shared = either(frame, object->shared, guard);
    frame->now.instruction = step.instruction;
    lifetime_log_release(frame, reference, guard, &(Release){.effect = release, .inner = step.inner});
    frame->now.instruction = NULL;
}

void contract_find_holders(Frame *frame) {
    g_autofree Guard *before = g_new(Guard, frame->tracks->len);
    EACH_TRACK(track, frame) before[track->index] = track->reached;
    holders_find(frame, frame->in_variables);
    EACH_TRACK(track, frame) {
        Guard hidden = unless(frame, before[track->index], either(frame, track->reached, track->released));
        if (hidden && track_is_object(track))
            doors_restore(frame, track, both(frame, hidden, track->acquired), HANDED_OVER);
    }
}

static bool is_beneath(const Term *term, const Term *object) {
    while (term && term != object && term->kind != TERM_FRESH) term = term->left;
    return term == object;
}

typedef struct {
    const Terms *terms;
    const Term *object;
} Inside;

static bool is_inside(const void *context, uint32_t symbol) {
    const Inside *inside = context;
    const Term *term = inside->terms->all[symbol];
    return term != inside->object && is_beneath(term, inside->object);
}

// The first event that parts with the object or with something in it; NULL if the function only counts.
static const Event *first_destruction(const Frame *frame, const Track *object) {
    const Event *first = NULL;
    EACH_TRACK(track, frame) {
        if (!is_beneath(track->term, object->term)) continue;
        for (const Event *event = track->events; event; event = event->earlier) {
            bool parts =
                event->kind == EVENT_RELEASED || event->kind == EVENT_LENT ||
                (event->kind == EVENT_STORED && track == object && event->address->kind != TERM_LOCAL);
            if (parts && (!first || event->order < first->order)) first = event;
        }
    }
    return first;
}

static void forget_pointers_to(Frame *frame, const Track *object) {
    for (const Holder *holder = object->holders; holder; holder = holder->next)
        if (holder->address->root->kind != TERM_LOCAL) holder->address->cell = value_vague(frame);
}

void contract_settle_drops(Frame *frame) {
    EACH_TRACK(track, frame) {
        const Event *destruction = track->dropped ? first_destruction(frame, track) : NULL;
        if (!destruction) continue;
        Guard dropped = guard_forget(frame->guards, either(frame, track->dropped, track->released), is_inside,
                                     &(Inside){&frame->terms, track->term});
        forget_pointers_to(frame, track);
        track->term->is_dissolved = true;
        frame->outcome->dropped = (Record *)track->lineage.type;
        track->events = NULL;
        track->give_ups = NULL;
        track->released = track->gone = track->kept = track->handed = track->used = GUARD_NEVER;
        track->lineage.lasting_use = NULL;
        frame->now.instruction = track->dropped_at.instruction;
        lifetime_log_release(frame, track, dropped,
                             &(Release){.effect = frame->program->drop, .inner = track->dropped_at.inner});
        frame->now.instruction = NULL;
    }
}

// ---- Results

static Guard held_as_result(const Frame *frame, const Track *reference) {
    Guard held = GUARD_NEVER;
    for (const Holder *holder = reference->holders; holder; holder = holder->next)
        if (holder->address->kind == TERM_LOCAL && holder->address->number == IR_RESULT)
            held = either(frame, held, unless(frame, holder->guard, holder->spare));
    return both(frame, held, frame->returned);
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

typedef struct {
    const Track *sample;
    uint32_t count;
    Guard owned, shared;
    bool is_mixed, must_merge;
} Results;

static void note_result(Frame *frame, Results *results, Choice choice) {
    Guard returned =
        unless(frame, both(frame, choice.guard, frame->returned), term_is_zero(&frame->terms, choice.term));
    if (!returned) return;
    results->count++;
    // A container may be empty, and is the only source whose pointer is tested.
    results->owned = either(frame, results->owned, is_popped(frame, choice.term) ? returned : choice.guard);
    const Track *track = choice.term->track;
    if (!track_is_object(track)) results->shared = either(frame, results->shared, returned);
    if (is_from_recursion(frame, choice.term) || is_popped(frame, choice.term)) {
        results->must_merge = true;
        return;
    }
    Guard held = track_is_counted(track) ? held_as_result(frame, track) : GUARD_NEVER;
    if (held && (!results->sample || results->sample->referent)) results->sample = track;
    EACH_REFERENCE(reference, track) {
        Guard further = held_as_result(frame, reference);
        if (further && !results->sample) results->sample = reference;
        results->must_merge |=
            further && !track_is_object(track) && term_anchor(choice.term)->kind != TERM_LOCAL;
        held = either(frame, held, further);
    }
    if (track) results->shared = either(frame, results->shared, both(frame, returned, track->shared));
    results->is_mixed |=
        unless(frame, both(frame, returned, track ? track->acquired : GUARD_ALWAYS), held) != GUARD_NEVER;
}

static void spend_results(Frame *frame) {
    EACH_TRACK(track, frame) {
        Guard held = track_is_counted(track) ? held_as_result(frame, track) : GUARD_NEVER;
        if (held) contract_spend(frame, track, held, track->acquired_at);
    }
}

static void give_up_results(Frame *frame) {
    EACH_TRACK(track, frame) {
        Guard held = track_is_counted(track) ? held_as_result(frame, track) : GUARD_NEVER;
        if (held) give_up(frame, track->term, held, on_loan(REASON_REFERENCE_COUNT));
    }
}

static Step last_store_of_result(const Frame *frame) {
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
    if (!sample && type != IR_NONE) lineage.type = frame->function->unit->records[type];
    Track *merged = lifetime_acquire(frame, lineage, results->owned, NULL);
    merged->acquired_at = sample ? sample->acquired_at : last_store_of_result(frame);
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
        if (is_callers ? track->released
                       : track_is_buffer(track) && track->reached && !track->released && !track->gone)
            return false;
    }
    return true;
}

// An allocator that searches gives its object or fails, as a modelled one does. The numbers that it writes
// for its caller no longer tell which.
static Guard plain_success(Frame *frame) {
    for (guint i = 0; i < frame->cells->len; i++) {
        Term *address = frame->cells->pdata[i];
        if (term_has(address, TERM_IS_ENTRY) && address->root->kind != TERM_LOCAL &&
            address->cell->count > 1 && !value_has_object(address->cell))
            address->cell = value_vague(frame);
    }
    return term_is_zero(&frame->terms, frame_fresh(frame, TERM_IS_STATUS));
}

void contract_settle_result(Frame *frame) {
    Term *result = term_local(&frame->terms, IR_RESULT);
    if (!result->cell || frame->function->ir->variables[IR_RESULT].shape != IR_POINTER) return;
    Results results = {0};
    EACH_CHOICE(choice, result->cell) note_result(frame, &results, *choice);
    // Its callers could not tell where it is theirs to release.
    if (results.is_mixed && results.sample &&
        frame_tests_own_value(frame, held_as_result(frame, results.sample)) && !frame->function->is_recursive)
        give_up_results(frame);
    bool is_known = results.sample || (results.must_merge && !frame->function->is_recursive);
    if (results.is_mixed || !is_known || (results.count <= MAX_RESULTS && !results.must_merge)) return;
    spend_results(frame);
    results.owned = guard_simplify(frame->guards, results.owned, frame->returned);
    if (frame_is_vague(frame, results.owned) && has_only_result(frame)) results.owned = plain_success(frame);
    ValueBuilder builder;
    value_start(&builder);
    value_add(frame, &builder, results.owned, merged_result(frame, &results)->term);
    value_add(frame, &builder, guard_not(frame->guards, results.owned), term_constant(&frame->terms, 0));
    result->cell = value_finish(frame, &builder);
    contract_find_holders(frame);
}
