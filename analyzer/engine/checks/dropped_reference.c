// A place of the caller's that owns a reference is overwritten. That leaves the reference with the function,
// and the leak check then finds it lost. The place may have been empty, so there must be a sign that it was
// not.
#include "engine/checks/checks.h"
#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/enclosure.h"
#include "engine/state/holders.h"
#include "engine/state/references.h"
#include "engine/state/value.h"

static bool is_in_variable(const Frame *frame, const Track *old) {
    for (const Holder *holder = old->holders; holder; holder = holder->next)
        if (holder->address->kind == TERM_LOCAL && !frame_is_temporary(frame, holder->address)) return true;
    return false;
}

static bool is_looked_at(Frame *frame, const Track *old, Guard overwritten) {
    return is_in_variable(frame, old) || old->term->is_read_through || old->used || old->shared ||
           !overlap(frame, overwritten, term_is_zero(&frame->terms, old->term));
}

// Only what may be there is worth clearing, in a counted object that the function was not given to set up.
static bool is_cleared(const Enclosure *from, const Event *store) {
    const Term *replacement = value_single(store->replacement);
    return from->object && from->object->left->kind != TERM_LOCAL && replacement && term_is_null(replacement);
}

// Where a copy of the struct that it was in is in reach.
static Guard copied_with_struct(const Frame *frame, const Term *old) {
    Guard copied = GUARD_NEVER;
    for (guint i = 0; i < frame->cells->len; i++) {
        const Term *address = frame->cells->pdata[i];
        EACH_CHOICE(choice, address->cell) {
            const Term *source = choice->term->kind == TERM_CONTENTS ? choice->term->left : NULL;
            if (source && source != address && term_is_within(old->left, source))
                copied = either(frame, copied, both(frame, choice->guard, holders_reach(frame, address)));
        }
    }
    return copied;
}

// Where the function has released it, or found it another place.
static Guard accounted_for(Frame *frame, const Track *old) {
    Guard accounted = either(frame, either(frame, old->released, old->dropped), old->gone);
    for (const Holder *holder = old->holders; holder; holder = holder->next)
        accounted =
            either(frame, accounted, both(frame, holder->spare, holders_reach(frame, holder->address)));
    if (old->term->left->kind == TERM_FIELD && !((const Field *)old->term->left->entity)->record)
        accounted = either(frame, accounted, copied_with_struct(frame, old->term));
    const Track *owner = old->term->left->root->track;
    return owner ? either(frame, accounted, either(frame, owner->kept, owner->dropped)) : accounted;
}

static bool take_out(Frame *frame, Track *old, const Event *store, Guard paths) {
    Enclosure from = enclosure_of(store->address);
    Guard lost = unless(frame, both(frame, store->guard, paths), accounted_for(frame, old));
    if (!lost || from.holding != HOLDS_REFERENCE || term_is_blank(store->replacement->choices[0].term) ||
        !(is_looked_at(frame, old, store->guard) || is_cleared(&from, store)))
        return false;
    Lineage lineage = references_lineage(frame);
    if (from.place->kind == TERM_FIELD) lineage.type = ((const Field *)from.place->entity)->record;
    frame->now.instruction = store->step.instruction;
    Track *reference = references_retain(frame, old->term, lost, &lineage, store->step.inner);
    frame->now.instruction = NULL;
    if (!reference) return false;
    reference->events = arena_copy(frame->arena, store, sizeof *store);
    reference->events->earlier = NULL;
    reference->order = store->order - 1;
    return true;
}

static void on_function_end(Frame *frame, const Ending *ending) {
    bool has_news = false;
    for (uint32_t i = 0, count = frame->program->has_counts ? frame->tracks->len : 0; i < count; i++) {
        Track *old = frame_track_at(frame, i);
        for (const Event *event = term_is_provided(old->term) ? old->events : NULL; event;
             event = event->earlier)
            if (event->kind == EVENT_OVERWRITTEN && event->address == old->term->left)
                has_news |= take_out(frame, old, event, ending->paths);
    }
    if (has_news) holders_find(frame, ending->in_variables);
}

const Subscriber CHECK_DROPPED_REFERENCE = {.on_function_end = on_function_end};
