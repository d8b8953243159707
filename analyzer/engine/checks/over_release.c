// More references to an object are released, or given to places that own, than the function had.
#include "engine/checks/checks.h"
#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/enclosure.h"
#include "engine/state/holders.h"
#include "engine/state/outcome.h"
#include "engine/state/spell.h"

static Incident *open_misuse(Frame *frame, IncidentKind kind, Track *track, Step at) {
    EACH_TRACK(other, frame) {
        if (other->misuse && track_same_site(other, track)) return NULL;
    }
    track->misuse = incident_open(frame, kind, track, spell_pointer(frame, track->term));
    track->misuse->at = step_keep(frame->results, at);
    return track->misuse;
}

// Whatever decides on the first release, the second follows on every path, and no retain hangs on a vague
// test.
static bool always_follows(const Frame *frame, const Track *track, Guard owed, Guard paths) {
    EACH_REFERENCE(reference, track) {
        if (frame_is_vague(frame, guard_simplify(frame->guards, reference->acquired, track->acquired)))
            return false;
    }
    const Event *first = frame_last_event(frame, track, EVENT_RELEASED, owed);
    return first && !unless(frame, both(frame, first->guard, paths), owed);
}

static void check_debt(Frame *frame, Track *track, Guard paths) {
    Guard owed = unless(frame, both(frame, track->owed, paths), track->gone);
    Guard bad = frame_certain(frame, owed, unless(frame, both(frame, paths, track->released), owed));
    if (owed && !bad && always_follows(frame, track, owed, paths))
        bad = frame_possible(frame, unless(frame, owed, frame->doubtful));
    const Event *first = bad ? frame_last_event(frame, track, EVENT_RELEASED, bad) : NULL;
    Incident *open = first ? open_misuse(frame, INCIDENT_SECOND_RELEASE, track, track->owed_at) : NULL;
    if (open)
        open->released = step_keep(frame->results, first->step);
    else if (!first && track_is_object(track) && frame_possible(frame, unless(frame, owed, frame->doubtful)))
        frame_list(frame, track, because(REASON_REFERENCE_COUNT), track->owed_at);
}

// The counted object that the pointer was read from still has it.
static bool is_still_held(const Track *track) {
    Term *origin = track->term->left;
    Enclosure from = term_is_provided(track->term) ? enclosure_of(origin) : (Enclosure){0};
    const Track *owner = from.object ? from.object->track : NULL;
    return from.object && from.holding == HOLDS_REFERENCE && !origin->cell &&
           !(owner && (owner->dropped || owner->released));
}

static void check_holder(Frame *frame, Track *track, const Holder *holder, Guard paths) {
    Enclosure to = enclosure_of(holder->address);
    const Event *store = to.holding == HOLDS_REFERENCE && (to.object || to.array)
                             ? track_store_at(track, holder->address)
                             : NULL;
    if (!store || holder->pointer != track->term) return;
    // A block that nothing counts yet, as on a free list, may get its references when it is handed out.
    const Track *owner = to.object ? to.object->track : NULL;
    if (!track_is_counted(track) && track_is_object(owner) && !track_is_counted(owner)) return;
    Guard held = unless(frame, both(frame, both(frame, paths, holder->guard), track->acquired),
                        term_is_zero(&frame->terms, track->term));
    Guard spare = unless(frame, both(frame, held, holder->spare), track->gone);
    Guard bad = frame_certain(frame, spare, unless(frame, held, spare));
    Incident *open = bad ? open_misuse(frame, INCIDENT_UNRETAINED, track, store->step) : NULL;
    if (open) open->source = spell_event(frame, store);
}

static void on_function_end(Frame *frame, const Ending *ending) {
    EACH_TRACK(track, frame) {
        if (track->owed) check_debt(frame, track, ending->paths);
        if (track->referent ||
            !(track_is_counted(track) || (frame->program->has_counts && is_still_held(track))))
            continue;
        for (const Holder *holder = track->holders; holder && !track->misuse; holder = holder->next)
            if (holder->spare && holder->address->root->kind != TERM_LOCAL)
                check_holder(frame, track, holder, ending->paths);
    }
}

const Subscriber CHECK_OVER_RELEASE = {.on_function_end = on_function_end};
