// A function returns with a pointer to a buffer that it released left where its caller can reach it.

#include "engine/checks/checks.h"
#include "engine/checks/no_return.h"
#include "engine/logic/algebra.h"
#include "engine/state/holders.h"
#include "engine/state/lifetime.h"
#include "engine/state/outcome.h"
#include "engine/state/spell.h"

static bool is_same_place(const Term *a, const Term *b) {
    return a == b || (a && term_last_field(a) && term_last_field(a) == term_last_field(b));
}

// The next call will then take whatever it finds there for a live buffer.
static bool is_made_if_null(Frame *frame, const Track *track, Term *address) {
    Term *old = term_find(&frame->terms, TERM_INITIAL, address, NULL, 0, NULL);
    return old && track_is_object(track) && !unless(frame, track->acquired, term_is_zero(&frame->terms, old));
}

// The destructor of a variable or a temporary ran, and the object that was assigned from it lives on.
static bool is_of_local_copy(const Event *release) {
    return release && release->step.instruction->is_implicit && release->address &&
           release->address->root->kind == TERM_LOCAL;
}

// A place that the buffer was acquired into, or released through, is its owner and merely left stale.
static const Event *dangling_store(Frame *frame, const Track *track, const Holder *holder, Guard among) {
    bool is_result = holder->address->kind == TERM_LOCAL;
    bool may_be_stale = !is_made_if_null(frame, track, holder->address) &&
                        !is_of_local_copy(frame_last_event(frame, track, EVENT_RELEASED, among));
    const Event *store = NULL;
    for (const Event *event = track->events; event; event = event->earlier) {
        if (may_be_stale && event->kind == EVENT_RELEASED && !is_result &&
            is_same_place(event->address, holder->address))
            return NULL;
        if (event->kind != EVENT_STORED || !is_same_place(event->address, holder->address)) continue;
        if (may_be_stale && event->step.instruction == track->acquired_at.instruction) return NULL;
        if (!store && overlap(frame, event->guard, among)) store = event;
    }
    return store;
}

static bool judge_holder(Frame *frame, Track *track, const Holder *holder) {
    Guard held =
        both(frame, frame->returned, both(frame, holder->guard, holders_reach(frame, holder->address)));
    // The function has let go of the counted object that the pointer is in.
    const Track *around = holder->address->root->track;
    if (track_is_counted(around)) held = unless(frame, held, around->released);
    Guard bad = frame_successes(frame, both(frame, held, track_ended(frame, track)));
    if (bad)
        bad = frame_certain(frame, bad, unless(frame, frame->returned, both(frame, held, track->released)));
    const Event *store = bad ? dangling_store(frame, track, holder, bad) : NULL;
    const Event *release = store ? frame_last_event(frame, track, EVENT_RELEASED, bad) : NULL;
    if (!release || effect_is_quiet(release->effect) || assume_no_return(frame, track, release, held))
        return false;
    if (track->misuse) track->misuse->is_dropped = true;
    track->misuse = incident_open(frame, INCIDENT_DANGLING, track, spell_pointer(frame, track->term));
    // What the place held before is released in the same way, which callers must not report again.
    Term *old = term_find(&frame->terms, TERM_INITIAL, holder->address, NULL, 0, NULL);
    if (old && old->track && old->track->released && !old->track->misuse) old->track->misuse = track->misuse;
    Incident *incident = track->misuse;
    incident->at = incident->stored = step_keep(frame->results, store->step);
    incident->released = step_keep(frame->results, release->step);
    if (holder->address->kind != TERM_LOCAL) incident->source = spell_event(frame, store);
    incident_add_decisions(frame, track->misuse, bad, unless(frame, frame->returned, bad), track->order);
    return true;
}

static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    if (frame->function->is_main) return;
    EACH_TRACK(track, frame) {
        const Incident *misuse = track->misuse;
        if (!track->released || track->referent || track->dropped || track_is_contents(frame, track) ||
            (misuse && (misuse->is_consumed || misuse->kind == INCIDENT_DANGLING)))
            continue;
        for (const Holder *holder = track->holders; holder; holder = holder->next)
            if (!term_is_loan(holder->address) && judge_holder(frame, track, holder)) break;
    }
}

const Subscriber CHECK_DANGLING = {.on_function_end = on_function_end};
