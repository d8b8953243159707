// The contract of a release.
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

// The function only spells out the release, as a macro does, and leaves the rest to a destructor.
static bool is_dropped_in_passing(const Frame *frame, const Track *object) {
    const Event *release = frame_last_event(frame, object, EVENT_RELEASED, GUARD_ALWAYS);
    return release && release->step.inner && object->term->left->kind != TERM_LOCAL;
}

static void settle_drop(Frame *frame, Track *track) {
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

void contract_settle_passing_drops(Frame *frame) {
    EACH_TRACK(track, frame) {
        if (track->dropped && is_dropped_in_passing(frame, track)) settle_drop(frame, track);
    }
}

void contract_settle_drops(Frame *frame) {
    EACH_TRACK(track, frame) {
        if (!track->dropped || track->term->is_dissolved || !first_destruction(frame, track)) continue;
        settle_drop(frame, track);
        frame->outcome->ends_dropped = true;
    }
}
