// Follows a lost buffer up through its owners, to the last pointer that went and the destructor that ran.
#include "engine/checks/loss.h"
#include "engine/state/holders.h"
#include "engine/state/sharing.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"
#include "engine/summary/summary.h"

enum { HOLDER_RANKS = 4 };

bool loss_narrow(const Frame *frame, Loss *loss, Guard guard) {
    if (!overlap(frame, loss->story, guard)) return false;
    loss->story = both(frame, loss->story, guard);
    return true;
}

bool loss_has_in_chain(const Loss *loss, const Track *track) {
    for (uint32_t i = 0; i < loss->length; i++)
        if (loss->chain[i] == track) return true;
    return false;
}

// An owner's field is preferred to a variable, which is more likely an alias, and the pointer itself to one
// into the middle.
static int rank_of(const Holder *holder, const Track *track) {
    return (holder->address->kind == TERM_LOCAL) +
           (holder->pointer->kind == TERM_ELEMENT && track_is_buffer(track) ? 2 : 0);
}

// A younger object was given a pointer to a struct that a variable still holds, as a child is to its parent.
static bool only_refers_to(const Holder *holder, const Track *track) {
    const Track *owner = holder->address->root->track;
    if (track_is_buffer(track) || !track_is_object(owner) || owner->order < track->order ||
        owner->acquired_at.instruction == track->acquired_at.instruction ||
        holder->address->kind != TERM_FIELD)
        return false;
    for (const Holder *other = track->holders; other; other = other->next)
        if (other->address->kind == TERM_LOCAL) return true;
    return false;
}

static Term *find_cell(const Frame *frame, Loss *loss, const Track *track) {
    for (int rank = 0; rank < HOLDER_RANKS; rank++) {
        for (const Holder *holder = track->holders; holder; holder = holder->next) {
            const Term *root = holder->address->root;
            if (term_is_view(holder->pointer) || frame_is_temporary(frame, holder->address)) continue;
            if (only_refers_to(holder, track)) continue;
            if (rank != rank_of(holder, track) || loss_has_in_chain(loss, root->track)) continue;
            if (loss_narrow(frame, loss, holder->guard)) return holder->address;
        }
    }
    return NULL;
}

static const Event *last_drop(const Frame *frame, Loss *loss, const Track *track) {
    for (const Event *event = track->events; event; event = event->earlier) {
        if (event->kind != EVENT_OVERWRITTEN && event->kind != EVENT_UNSCOPED) continue;
        // A shared owner is cleared just before its object is deleted.
        if (track->released && term_is_shared_cell(event->address)) continue;
        if (!frame_is_temporary(frame, event->address) && loss_narrow(frame, loss, event->guard))
            return event;
    }
    return NULL;
}

static void trace_owners(const Frame *frame, Loss *loss) {
    Track *track = loss->track;
    while (loss->length < MAX_OWNERS) {
        loss->chain[loss->length++] = track;
        Term *cell = loss->cells[loss->length - 1] = find_cell(frame, loss, track);
        if (!cell) {
            loss->drop = last_drop(frame, loss, track);
            if (loss->drop) loss->cells[loss->length - 1] = loss->drop->address;
            return;
        }
        track = cell->root->track;
        if (!track_is_object(track)) return;
    }
}

static const Event *store_into(const Track *track, const Field *field) {
    const Event *first = NULL;
    for (const Event *event = track->events; event; event = event->earlier) {
        const Term *part = event->kind == EVENT_STORED ? event->address : NULL;
        while (part && part != part->root && part->entity != field) part = part->left;
        if (part && (part->entity == field || (!field && part == part->root))) first = event;
    }
    return first;
}

// A destructor is not at fault for a buffer that was gone before it ran, or that came after.
static bool could_see(const Loss *loss, const Event *destruction) {
    return destruction->order > loss->track->order &&
           (!loss->drop || loss->drop->kind != EVENT_OVERWRITTEN || destruction->order < loss->drop->order);
}

// A pointer to an array is one to its first element too, which is all that a function without indices gets.
static bool is_in_reach(const Frame *frame, const Term *cell, const Event *destruction) {
    while (cell != destruction->address &&
           !(cell->kind == TERM_ELEMENT && cell->left == destruction->address)) {
        if (!cell->left) return true;
        cell = cell->left;
    }
    const Summary *callee = cell->kind == TERM_ELEMENT && cell != destruction->address
                                ? frame_summary_of(frame, destruction->callee)
                                : NULL;
    for (uint32_t i = 0; callee && i < callee->term_count; i++)
        if (callee->terms[i].kind == TERM_ELEMENT) return true;
    return !callee;
}

// The function that destroyed the struct around `cell` on the story's path, or NULL.
static const Function *destroyer_of(const Frame *frame, Loss *loss, const Term *cell) {
    const Track *owner = cell->root->track;
    // What released some of its references was no destructor, if the struct itself is lost.
    if (track_is_counted(loss->track) && track_is_object(owner) &&
        !overlap(frame, owner->released, loss->story))
        return NULL;
    for (const Event *event = owner ? owner->events : NULL; event; event = event->earlier)
        if (event->kind == EVENT_DESTROYED && term_is_within(cell, event->address) &&
            is_in_reach(frame, cell, event) && could_see(loss, event) &&
            loss_narrow(frame, loss, event->guard))
            return event->callee;
    const Event *freed =
        track_is_object(owner) ? frame_last_event(frame, owner, EVENT_RELEASED, loss->story) : NULL;
    // A local container that goes out of scope is no destructor of its elements' struct.
    if (freed && !freed->step.inner && freed->address && term_is_field_of_kind(freed->address, IR_ELEMENTS))
        return NULL;
    if (!freed || !could_see(loss, freed) || !loss_narrow(frame, loss, freed->guard)) return NULL;
    const Summary *callee = freed->step.inner ? frame_summary_of(frame, freed->step.inner->function) : NULL;
    return callee && callee->is_destructor ? callee->function : frame->function;
}

static void add_suspect(Frame *frame, Suspect ***end, const Event *store, const Field *field,
                        const Function *destructor) {
    Suspect *suspect = ARENA_NEW(frame->results, Suspect);
    const Step *stored = step_keep(frame->results, store->step);
    *suspect =
        (Suspect){field, spell_event(frame, store),
                  store->named == field || !term_last_field(store->address) ? step_innermost(stored) : stored,
                  destructor, NULL};
    **end = suspect;
    *end = &suspect->outer;
}

static bool is_half_built(const Loss *loss) {
    for (const Event *event = loss->track->events; loss->good && event; event = event->earlier)
        if (event->kind == EVENT_STORED && event->address == loss->cells[0] && !event->named) return true;
    return false;
}

// The call that dropped a reference destroyed nothing.
static bool has_references_left(const Frame *frame, const Loss *loss) {
    for (uint32_t i = 0; i < loss->length; i++)
        if (track_is_counted(loss->chain[i]) && i && !overlap(frame, loss->chain[i]->released, loss->story))
            return true;
    return false;
}

static void find_suspects(Frame *frame, Loss *loss) {
    bool was_refilled = loss->length == 1 && loss->drop && loss->drop->kind == EVENT_OVERWRITTEN &&
                        value_has_object(loss->drop->replacement) && !frame->loop;
    if (was_refilled || is_half_built(loss) || has_references_left(frame, loss)) return;
    const Function *destructor = NULL;
    for (uint32_t i = loss->length; i-- > 0 && !destructor;)
        if (loss->cells[i]) destructor = destroyer_of(frame, loss, loss->cells[i]);
    Suspect **end = &loss->suspects;
    for (uint32_t i = 0; destructor && i < loss->length && loss->cells[i]; i++) {
        for (const Term *part = loss->cells[i]; part != part->root; part = part->left) {
            const Field *field = part->kind == TERM_FIELD ? part->entity : NULL;
            const Event *store =
                field && field->owner && !field_is_storage(field) ? store_into(loss->chain[i], field) : NULL;
            // An array's block is stored in the field; its elements are stored by the code that matters.
            if (store && !loss->suspects && i > 0) store = store_into(loss->track, NULL);
            if (store) add_suspect(frame, &end, store, field, destructor);
        }
    }
}

void loss_find_owners(Frame *frame, Loss *loss) {
    trace_owners(frame, loss);
    find_suspects(frame, loss);
}
