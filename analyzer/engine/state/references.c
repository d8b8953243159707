// Retains and releases references.
#include "engine/state/references.h"

#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/memory_read.h"
#include "engine/state/tracks.h"
#include "engine/state/value.h"

// A struct in a variable or in an array is not freed by its count.
static bool may_be_counted(const Term *object) {
    return object->kind == TERM_OBJECT || object->kind == TERM_INITIAL || object->kind == TERM_FRESH;
}

static bool is_plain_block(const Track *track) { return track_is_object(track) && !track_is_buffer(track); }

Lineage references_lineage(const Frame *frame) {
    return (Lineage){.family = frame->program->drop->families[0]};
}

// The count that the block has been given so far, or NULL.
static const Value *written_count(const Term *address) {
    if (address->kind == TERM_FIELD && ((const Field *)address->entity)->is_count) return address->cell;
    for (const Term *part = address->first_child; part; part = part->next_sibling)
        if (part->kind == TERM_FIELD && written_count(part)) return written_count(part);
    return NULL;
}

static void blur_count(Frame *frame, Term *address) {
    if (address->kind == TERM_FIELD && ((const Field *)address->entity)->is_count && address->cell)
        address->cell = frame_vague(frame, REASON_REFERENCE_COUNT)->alone;
    for (Term *part = address->first_child; part; part = part->next_sibling)
        if (part->kind == TERM_FIELD) blur_count(frame, part);
}

static const Record *type_written(const Term *block) {
    const Term *part = block->first_child;
    while (part && part->kind != TERM_FIELD) part = part->next_sibling;
    return part ? ((const Field *)part->entity)->owner : NULL;
}

void references_adopt(Frame *frame, Track *block) {
    block->lineage.family = frame->program->drop->families[0];
    if (!block->lineage.type) block->lineage.type = type_written(block->term);
    block->size = NULL;
    block->sizes = NULL;
    frame->buffer_order = ++frame->order;
    blur_count(frame, block->term);
}

// A count that starts at zero is nobody's reference until the first retain. Returns whether this is that one.
static bool adopt_at_retain(Frame *frame, Track *block, const Record *type) {
    const Value *count = written_count(block->term);
    if (!count) count = term_block(&frame->terms, block->term)->cell;
    references_adopt(frame, block);
    if (!block->lineage.type) block->lineage.type = type;
    return !(block->lineage.type && block->lineage.type->is_zero_based) && count && value_single(count) &&
           term_is_null(value_single(count));
}

static Track *add_reference(Frame *frame, Track *referent, Guard here, const Lineage *lineage,
                            const Step *inner) {
    Lineage own = *lineage;
    if (track_is_counted(referent)) {
        own.family = referent->lineage.family;
        own.type = referent->lineage.type;
    }
    Track *reference = lifetime_acquire(frame, own, here, inner);
    reference->referent = referent;
    reference->next_reference = referent->references;
    referent->references = reference;
    return reference;
}

Track *references_retain(Frame *frame, Term *pointer, Guard here, const Lineage *lineage, const Step *inner) {
    Term *object = term_whole(pointer);
    if (!may_be_counted(object)) return NULL;
    Track *track = frame_track(frame, object);
    here = unless(frame, both(frame, here, track->acquired), term_is_zero(&frame->terms, object));
    if (!here) return NULL;
    if (is_plain_block(track) && lineage->family->is_inferred && adopt_at_retain(frame, track, lineage->type))
        return NULL;
    if (track_is_object(track) && !track_is_counted(track)) return NULL;
    Guard repaid = both(frame, here, track->owed);
    track->owed = unless(frame, track->owed, repaid);
    track->shared = either(frame, track->shared, unless(frame, here, track_ended(frame, track)));
    here = unless(frame, here, repaid);
    return here ? add_reference(frame, track, here, lineage, inner) : NULL;
}

static Guard release_reference(Frame *frame, Track *reference, Guard here, const Release *release) {
    Guard live = unless(frame, both(frame, here, reference->acquired), reference->released);
    if (live) lifetime_log_release(frame, reference, live, release);
    return unless(frame, here, live);
}

// The call that gave the reference also put the object where the release reads it from.
static bool came_for(const Track *reference, const Term *address) {
    const Event *store = address ? track_store_at(reference->referent, address) : NULL;
    return store && store->step.instruction == reference->acquired_at.instruction;
}

// The release may be that of a place's reference, which the function gets only when it overwrites the place.
static Guard run_into_debt(Frame *frame, Track *track, Guard here, const Release *release) {
    Guard spent = both(frame, here, both(frame, track->released, either(frame, track->shared, track->gone)));
    Guard owed = unless(frame, spent, track->gone);
    if (owed) track->owed_at = frame_step(frame, release->inner);
    track->owed = either(frame, track->owed, owed);
    return unless(frame, here, spent);
}

Guard references_release(Frame *frame, Term *pointer, Guard here, const Release *release) {
    Track *track = pointer->track;
    if (!track) return here;
    if (is_plain_block(track) && release->effect == frame->program->drop) references_adopt(frame, track);
    Guard asked = here;
    EACH_REFERENCE(reference, track) {
        if (here && came_for(reference, release->through))
            here = release_reference(frame, reference, here, release);
    }
    EACH_REFERENCE(reference, track) {
        if (here) here = release_reference(frame, reference, here, release);
    }
    track->lineage.is_unreferenced |= here != asked;
    return run_into_debt(frame, track, here, release);
}

// One that this function made says more than one of its caller's.
void references_share(Frame *frame, Term *pointer, Guard here, Term *holder, const char *chain) {
    Term *object = term_whole(pointer);
    if (object->kind != TERM_OBJECT && !term_is_provided(object)) return;
    Track *track = frame_track(frame, object);
    track->shared = either(frame, track->shared, unless(frame, here, track_ended(frame, track)));
    if (is_plain_block(track) && adopt_at_retain(frame, track, NULL))
        lifetime_log_release(frame, track, both(frame, here, track->acquired),
                             &(Release){.effect = frame->program->drop});
    if (!holder || (holder->kind != TERM_OBJECT && !term_is_provided(holder))) return;
    Track *keeper = frame_track(frame, holder);
    if (keeper->kept_alive && keeper != track &&
        (track_is_object(keeper->kept_alive) || !track_is_object(track)))
        return;
    keeper->kept_alive = track;
    keeper->kept_by = chain;
}

Guard references_live(const Frame *frame, const Track *referent) {
    Guard live = GUARD_NEVER;
    EACH_REFERENCE(reference, referent)
    live = either(frame, live, unless(frame, reference->acquired, reference->released));
    return live;
}

void references_take_out(Frame *frame, Term *address, Guard here, const Step *inner) {
    here = both(frame, here, address->settled);
    if (!here) return;
    address->settled = unless(frame, address->settled, here);
    Lineage lineage = references_lineage(frame);
    EACH_CHOICE(held, address->cell) {
        Track *track = term_whole(held->term)->track;
        if (is_plain_block(track)) continue;
        Track *reference =
            references_retain(frame, held->term, both(frame, here, held->guard), &lineage, inner);
        if (reference && reference->referent->gone)
            doors_restore(frame, reference, reference->referent->gone, HANDED_OVER);
    }
}

static void take_out_all(Frame *frame, Term *address, Guard here, const Step *inner) {
    references_take_out(frame, address, here, inner);
    for (Term *part = address->first_child; part; part = part->next_sibling)
        take_out_all(frame, part, here, inner);
}

void references_free(Frame *frame, Track *object, Guard here, const Release *release) {
    EACH_REFERENCE(reference, object) release_reference(frame, reference, here, release);
    if (!object->misuse) take_out_all(frame, object->term, here, release->inner);
}

bool reference_is_named(const Frame *frame, const Track *reference) {
    for (const Event *event = reference->events; event; event = event->earlier) {
        if (event->kind != EVENT_STORED && event->kind != EVENT_OVERWRITTEN) continue;
        bool is_store_of_retain = event->step.instruction == reference->acquired_at.instruction;
        if (is_store_of_retain && !frame_is_temporary(frame, event->address)) return true;
    }
    return false;
}
