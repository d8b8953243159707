// Places that own come first, and the latest reference goes first, so what is left over is the one that the
// code got earliest.
#include "engine/state/dealing.h"

#include "engine/state/enclosure.h"
#include "engine/state/references.h"

typedef enum { CLAIM_OWNER, CLAIM_FILLED, CLAIM_RESULT, CLAIM_OTHER, CLAIM_VARIABLE, CLAIM_NONE } Claim;

// The reference was acquired straight into the cell.
static bool is_filled(const Track *referent, const Term *address) {
    for (const Event *event = referent->events; event; event = event->earlier) {
        if (event->kind != EVENT_STORED || event->address != address) continue;
        if (event->step.instruction == referent->acquired_at.instruction) return true;
        EACH_REFERENCE(reference, referent) {
            if (event->step.instruction == reference->acquired_at.instruction) return true;
        }
    }
    return false;
}

static Claim claim_of(const Track *referent, const Holder *holder) {
    Term *address = holder->address;
    if (term_is_loan(address) || term_whole(holder->pointer) != referent->term) return CLAIM_NONE;
    if (address->root->kind == TERM_LOCAL && address->root->number != IR_RESULT) return CLAIM_VARIABLE;
    Enclosure enclosure = enclosure_of(address);
    if (enclosure.holding == HOLDS_REFERENCE) return CLAIM_OWNER;
    if (address->kind == TERM_LOCAL) return CLAIM_RESULT;
    if (is_filled(referent, address)) return CLAIM_FILLED;
    // A pointer back to the object from its own inside.
    bool is_inside = enclosure.object == referent->term || address->root == referent->term;
    return is_inside && !enclosure.holding ? CLAIM_NONE : CLAIM_OTHER;
}

// The store may have come before the retain.
static void share_store(Frame *frame, Track *reference, const Term *address) {
    const Event *store = track_store_at(reference->referent, address);
    if (!store || track_store_at(reference, address)) return;
    Event **last = &reference->events;
    while (*last && (*last)->order > store->order) last = &(*last)->earlier;
    Event copy = *store;
    copy.earlier = *last;
    *last = arena_copy(frame->arena, &copy, sizeof copy);
}

static void give(Frame *frame, Track *reference, Term *address, Guard guard) {
    Holder holder = {address, reference->term, guard, GUARD_NEVER, reference->holders};
    reference->holders = arena_copy(frame->arena, &holder, sizeof holder);
}

// Until the dealing is over, `reached` says where a reference has found its place.
static Guard take(const Frame *frame, Track *reference, Holder *holder) {
    Guard taken =
        both(frame, holder->spare,
             unless(frame, reference->acquired, either(frame, reference->released, reference->reached)));
    reference->reached = either(frame, reference->reached, taken);
    holder->spare = unless(frame, holder->spare, taken);
    return taken;
}

static void deal_to(Frame *frame, Track *referent, Holder *holder) {
    const Track *owner = holder->address->root->track;
    if (track_is_object(owner)) holder->spare = holder->guard = both(frame, holder->guard, owner->acquired);
    if (owner)
        holder->spare = unless(frame, holder->spare, unless(frame, owner->released, owner->unreferenced));
    EACH_REFERENCE(reference, referent) {
        Guard taken = take(frame, reference, holder);
        if (!taken) continue;
        holder->guard = unless(frame, holder->guard, taken);
        share_store(frame, reference, holder->address);
        give(frame, reference, holder->address, taken);
    }
    if (track_is_object(referent)) take(frame, referent, holder);
}

bool reference_is_for_caller(const Frame *frame, const Track *reference) {
    if (!reference->referent || !term_is_provided(reference->referent->term) || reference->released ||
        reference_is_named(frame, reference))
        return false;
    for (const Holder *holder = reference->holders; holder; holder = holder->next)
        if (holder->address->root->kind != TERM_LOCAL) return false;
    return true;
}

void dealing_deal(Frame *frame, Track *referent) {
    for (Claim claim = CLAIM_OWNER; claim <= CLAIM_OTHER; claim++)
        for (Holder *holder = referent->holders; holder; holder = holder->next)
            if (claim_of(referent, holder) == claim) deal_to(frame, referent, holder);
    for (Holder *holder = referent->holders; holder; holder = holder->next) {
        Claim claim = claim_of(referent, holder);
        if (claim == CLAIM_NONE && !term_is_loan(holder->address) && holder->pointer->kind != TERM_VIEW)
            holder->guard = GUARD_NEVER;
        if (claim != CLAIM_VARIABLE) continue;
        EACH_REFERENCE(reference, referent) give(frame, reference, holder->address, holder->guard);
    }
    referent->reached = GUARD_NEVER;
    EACH_REFERENCE(reference, referent) reference->reached = reference_is_for_caller(frame, reference);
}
