// A buffer is used, or released again, after its release.
#include "engine/checks/checks.h"
#include "engine/logic/algebra.h"
#include "engine/state/lifetime.h"
#include "engine/state/outcome.h"

static bool is_reported_release(const Track *track, const Event *release) {
    return release && (release->moved_to || !effect_is_quiet(release->effect) || track_is_buffer(track));
}

// Two separate fields or globals decide on the two events, and the caller may never set them together.
static Guard may_be_ruled_out(const Frame *frame, Guard only_second, Guard only_first) {
    return both(frame, frame_forget_stored_state(frame, only_second),
                frame_forget_stored_state(frame, only_first));
}

// A callee that is called again may have a flag of the caller's that says whether it is to release again.
static Guard may_be_skipped(Frame *frame, const Track *track, Guard here) {
    if (track_is_object(track)) return GUARD_NEVER;
    Guard skipped = unless(frame, unless(frame, frame->path, here), term_is_zero(&frame->terms, track->term));
    return frame_forget_stored_state(frame, skipped);
}

// What the caller hands in is alive, so each count of references on the way to it starts above zero.
static Guard counted_from_one(Frame *frame, const Track *track, Guard guard) {
    for (const Term *object = track->term; object->kind == TERM_INITIAL; object = object->left->root) {
        for (Term *part = object->first_child; part; part = part->next_sibling) {
            const Field *field = part->kind == TERM_FIELD ? part->entity : NULL;
            if (!field || !(field->is_count || field == &frame->program->references)) continue;
            Term *count = term_unary(&frame->terms, TERM_INITIAL, part);
            guard = unless(frame, guard, term_at_most(&frame->terms, count, 0));
        }
    }
    return guard;
}

// Both events lie in one call of a recursive function, whose summary knows too little of what ends the
// circle.
static bool is_within_recursion(const Frame *frame, const Event *release, const Step *inner) {
    if (release->step.instruction != frame->now.instruction) return false;
    while (inner && !inner->function->is_recursive) inner = inner->inner;
    return inner != NULL;
}

// The call that released the source is already on record for dropping the copy, and this makes that worse.
static bool blame_discarded_move(Frame *frame, Track *source, const Event *release, const Step *inner) {
    for (Incident *open = frame->outcome->incidents; open; open = open->next) {
        Incident *incident = open;
        if (!incident->is_move_result || incident->moved->instruction != release->step.instruction) continue;
        if (!incident->is_consumed) incident->at = step_keep(frame->results, frame_step(frame, inner));
        incident->is_consumed = true;
        source->misuse = open;
        return true;
    }
    return false;
}

// What was read through a pointer exists only where that pointer is not null.
static Guard where_readable(Frame *frame, const Term *value, Guard guard) {
    for (; value->kind == TERM_INITIAL && value->left->root->kind == TERM_INITIAL; value = value->left->root)
        guard = unless(frame, guard, term_is_zero(&frame->terms, value->left->root));
    return guard;
}

// Opens a case if the track was released on some of the paths `here`.
static void check_not_released(Frame *frame, IncidentKind kind, Track *track, Guard here, const Step *inner) {
    if (!overlap(frame, here, track->released)) return;
    const Event *latest = frame_last_event(frame, track, EVENT_RELEASED, here);
    if (!latest || (!is_reported_release(track, latest) && !track->is_copied)) return;
    Guard good = unless(frame, here, track->released);
    Guard spared =
        unless(frame, unless(frame, track->released, here), term_is_zero(&frame->terms, track->term));
    // A statement that meets its own release is wrong however often its loop is thought to run.
    if (latest->step.instruction == frame->now.instruction && frame->loop) spared = GUARD_NEVER;
    Guard bad = counted_from_one(frame, track, both(frame, here, track->released));
    bad = frame_certain(frame, where_readable(frame, track->term, bad), either(frame, good, spared));
    if (bad && !track_is_object(track)) bad = unless(frame, bad, may_be_ruled_out(frame, good, spared));
    if (bad && inner && latest->step.instruction == frame->now.instruction)
        bad = unless(frame, bad, may_be_skipped(frame, track, here));
    const Event *release = bad ? frame_last_event(frame, track, EVENT_RELEASED, bad) : NULL;
    if (!is_reported_release(track, release) ||
        lifetime_may_end_after(frame, release, both(frame, here, track->acquired)))
        return;
    if (is_within_recursion(frame, release, inner)) return;
    if (blame_discarded_move(frame, track, release, inner)) return;
    Incident *open = incident_open_misuse(frame, kind, track, inner);
    if (!open) return;
    open->released = step_keep(frame->results, release->step);
    open->is_consumed = release->moved_to != NULL;
    if (release->moved_to) open->moved = open->released;
    incident_add_decisions(frame, open, bad, good, track->order);
}

static void on_use(Frame *frame, Track *track, Guard here, const Step *inner) {
    check_not_released(frame, INCIDENT_LATE_USE, track, here, inner);
}

// Releasing null twice is harmless.
static void on_release(Frame *frame, Term *pointer, Guard here, const Release *release) {
    if (!release_is_whole(pointer)) return;
    Guard not_null = unless(frame, here, term_is_zero(&frame->terms, pointer));
    check_not_released(frame, INCIDENT_SECOND_RELEASE, pointer->track, not_null, release->inner);
}

const Subscriber CHECK_AFTER_RELEASE = {.on_use = on_use, .on_release = on_release};
