// The step of a count is the difference between what is stored and what was there.
#include "engine/state/counting.h"

#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_read.h"
#include "engine/state/references.h"
#include "engine/state/value.h"

enum { MAX_FIRST_COUNT = 4 };

// The struct that the code takes the object for: the outermost on the way to the count.
static const Record *type_around(const Term *count) {
    while (count->left->kind == TERM_FIELD) count = count->left;
    return ((const Field *)count->entity)->owner;
}

static Lineage lineage_of(const Frame *frame, const Term *count) {
    Lineage lineage = references_lineage(frame);
    lineage.type = type_around(count);
    return lineage;
}

// Returns whether the block became a counted object.
static bool construct(Frame *frame, const Store *store, Track *block) {
    const Term *first = value_single(store->value);
    Lineage lineage = lineage_of(frame, store->address);
    int64_t references = first && first->kind == TERM_CONSTANT
                             ? first->number + ((const Field *)store->address->entity)->is_zero_based
                             : 0;
    if (references < 1 || references > MAX_FIRST_COUNT) return false;
    references_adopt(frame, block);
    block->lineage.type = lineage.type;
    while (--references)
        references_retain(frame, block->term, on_path(frame, store->guard), &lineage, store->inner);
    return true;
}

// Something that the object holds has a reference back to it.
static bool is_held_from_inside(const Frame *frame, const Track *object) {
    EACH_TRACK(inner, frame) {
        if (inner->kept_alive != object) continue;
        for (const Event *event = inner->events; event; event = event->earlier)
            if (event->kind == EVENT_STORED && event->address->root == object->term) return true;
    }
    return false;
}

// A variable has the count as it was, or one less, and the code may test that.
static bool is_in_variable(Frame *frame, const Term *count) {
    for (IrId variable = 0; variable < frame->function->ir->variable_count; variable++) {
        const Term *address = term_find(&frame->terms, TERM_LOCAL, NULL, NULL, variable, NULL);
        if (!address || !address->cell) continue;
        EACH_CHOICE(held, address->cell) {
            if (held->term == count || (held->term->kind == TERM_SUM && held->term->left == count))
                return true;
        }
    }
    return false;
}

// Only for the reference that the caller gave is the way to the destructor followed, once for all callers.
// Any other is taken not to be the last. Returns what the count is afterwards.
static Term *drop(Frame *frame, const Store *store, Choice old, Term *less) {
    Term *object = term_whole(store->address);
    Track *track = frame_track(frame, object);
    if (term_is_provided(object) &&
        !overlap(frame, old.guard, either(frame, references_live(frame, track), track->released))) {
        track->dropped = either(frame, track->dropped, old.guard);
        track->lineage.type = type_around(store->address);
        track->dropped_at = frame_step(frame, store->inner);
        return less;
    }
    // A constructor may take that reference out of the count, so that the circle keeps nothing alive.
    if (is_held_from_inside(frame, track))
        give_up(frame, object, old.guard, because(REASON_REFERENCE_COUNT));
    else
        lifetime_release(frame, object->alone, old.guard,
                         &(Release){frame->program->drop, store->inner, NULL, 0});
    // A release that a macro spells out tests the count in every function. That must not lengthen the path.
    if (is_in_variable(frame, old.term)) {
        int64_t last = !((const Field *)store->address->entity)->is_zero_based;
        Guard is_last = both(frame, old.guard, term_at_most(&frame->terms, old.term, last));
        frame_set_path(frame, unless(frame, frame->path, is_last));
    }
    Term *left = frame_vague(frame, REASON_REFERENCE_COUNT);
    left->is_positive = true;
    return left;
}

// Returns what to store in place of `new`. A retain leaves the count as vague as it was.
static Term *step(Frame *frame, const Store *store, Choice old, Term *new) {
    int64_t change;
    if (!term_distance(new, old.term, &change)) return new;
    if (old.term->kind == TERM_CONSTANT) {
        // One of several objects that the pointer may lead to has its count unwritten.
        if (!store->is_computed || change < 1 || !track_is_counted(term_whole(store->address)->track))
            return new;
        old.term = frame_vague(frame, REASON_REFERENCE_COUNT);
    }
    if (change == -1) return drop(frame, store, old, new);
    Lineage lineage = lineage_of(frame, store->address);
    for (int64_t i = 0; i < MIN(change, MAX_FIRST_COUNT); i++)
        references_retain(frame, store->address, old.guard, &lineage, store->inner);
    return change >= 0 ? old.term : new;
}

// The memory comes from an allocator that is not followed, or off a list of spare objects.
static bool is_recycled(const Term *object) {
    return object->kind == TERM_FRESH || (object->kind == TERM_INITIAL && object->left->kind != TERM_LOCAL);
}

Store counting_interpret(Frame *frame, const Store *store) {
    Store left = *store;
    Track *track = term_whole(store->address)->track;
    if (track_is_object(track) && !track_is_buffer(track)) {
        if (construct(frame, store, track)) left.value = frame_vague(frame, REASON_REFERENCE_COUNT)->alone;
        return left;
    }
    // An object that was adopted with its count unwritten has counted from zero.
    const Term *constant = value_single(store->value);
    if (track_is_object(track) && constant && constant->kind == TERM_CONSTANT) {
        Lineage lineage = lineage_of(frame, store->address);
        if (store->is_computed && constant->number > 0)
            references_retain(frame, store->address, on_path(frame, store->guard), &lineage, store->inner);
        left.value = frame_vague(frame, REASON_REFERENCE_COUNT)->alone;
        return left;
    }
    if (constant && constant->kind == TERM_CONSTANT && is_recycled(term_whole(store->address))) {
        Lineage lineage = lineage_of(frame, store->address);
        if (constant->number + ((const Field *)store->address->entity)->is_zero_based == 1)
            references_retain(frame, store->address, on_path(frame, store->guard), &lineage, store->inner);
        left.value = frame_vague(frame, REASON_REFERENCE_COUNT)->alone;
        return left;
    }
    ValueBuilder builder;
    value_start(&builder);
    const Value *before = memory_load(frame, store->address);
    EACH_CHOICE(new, store->value) EACH_CHOICE(old, before) {
        Guard chosen = both(frame, new->guard, old->guard),
              here = on_path(frame, both(frame, store->guard, chosen));
        if (here)
            value_add(frame, &builder, chosen, step(frame, store, (Choice){here, old->term}, new->term));
    }
    left.value = value_finish(frame, &builder);
    return left;
}
