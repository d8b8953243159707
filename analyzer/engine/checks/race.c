// Decides whether a hazard is a race, and describes it.
#include "engine/checks/race.h"

#include "engine/state/outcome.h"

const Function *race_callback(const StreamOp *op) {
    bool is_known = op->kind == OP_CALLBACK && op->other && op->other->term->kind == TERM_FUNCTION;
    return is_known ? ((const Symbol *)op->other->term->entity)->function : NULL;
}

// The step, as seen from the innermost function that has the other one too.
static const Step *where_they_part(Frame *frame, Step step, Step other) {
    while (step.instruction == other.instruction && step.inner && other.inner) {
        step = *step.inner;
        other = *other.inner;
    }
    return step_keep(frame->results, step);
}

static void list_buffer(Frame *frame, const Hazard *hazard) {
    Buffer buffer = party_describe(frame, hazard->work->op.subject);
    if (!buffer.acquired) return;
    Location where = step_location(where_they_part(frame, hazard->at, hazard->work->op.step));
    Site site = {.acquired = buffer.acquired,
                 .entry = {.reason = REASON_UNKNOWN_STREAM, .where = where, .buffer = buffer.name},
                 .next = frame->outcome->sites};
    frame->outcome->sites = arena_copy(frame->results, &site, sizeof site);
}

static Race describe(Frame *frame, const Hazard *hazard) {
    const StreamOp *work = &hazard->work->op;
    const Function *callback = race_callback(work);
    return (Race){.queued = where_they_part(frame, work->step, hazard->at),
                  .reused = hazard->reused,
                  .stream = party_describe(frame, work->stream).name,
                  .own_stream = hazard->stream ? party_describe(frame, hazard->stream).name : NULL,
                  .callback = callback ? callback->name : NULL,
                  .is_by_host = !hazard->stream,
                  .is_allocation = work->kind == OP_ALLOCATE};
}

// One buffer of the source gets one incident of each kind.
static bool is_on_record(const Frame *frame, IncidentKind kind, const Buffer *buffer) {
    for (const Incident *other = frame->outcome->incidents; other && buffer->acquired; other = other->next)
        if (other->kind == kind && step_equal(other->buffers->acquired, buffer->acquired)) return true;
    return false;
}

static void report(Frame *frame, const Hazard *hazard, Guard bad, Guard good, bool is_callers_choice) {
    const StreamOp *work = &hazard->work->op;
    Buffer buffer = party_describe(frame, work->subject);
    // A use that is not ordered after the allocation explains a release that is not either.
    if (is_on_record(frame, hazard->kind, &buffer) ||
        (work->kind == OP_ALLOCATE && is_on_record(frame, INCIDENT_ALLOCATION_RACE, &buffer)))
        return;
    Race race = describe(frame, hazard);
    race.is_callers_choice = is_callers_choice;
    Incident *open = incident_open(frame, hazard->kind, NULL, buffer.name);
    open->buffers = arena_copy(frame->results, &buffer, sizeof buffer);
    open->buffer_count = 1;
    open->race = arena_copy(frame->results, &race, sizeof race);
    open->at = where_they_part(frame, hazard->at, work->step);
    if (hazard->kind == INCIDENT_RELEASE_RACE) open->released = open->at;
    incident_add_decisions(frame, open, bad, good, work->order);
}

static bool is_provided(const void *terms, uint32_t symbol) {
    return term_has(term_anchor(((const Terms *)terms)->all[symbol]), TERM_IS_ENTRY);
}

// The other end of a copy may turn out to be pageable.
static bool copies_with_callers(const StreamOp *op) {
    return op->kind == OP_WORK && op->other && term_is_provided(op->other->term);
}

void race_judge(Frame *frame, const Hazard *hazard) {
    Ordering after = queued_precedes(frame, hazard->work, hazard->stream);
    Guard meet = unless(frame, both(frame, hazard->pending, hazard->here), frame->streams->queue.capturing);
    if (!unless(frame, meet, after.sure)) return;
    Guard good = both(frame, meet, after.may), bad = unless(frame, meet, good);
    // A flag that decides whether the code waits may also have decided whether there are two streams.
    bad = unless(frame, bad, frame_forget_stored_state(frame, good));
    if (bad)
        bad = frame_certain(frame, bad, unless(frame, either(frame, hazard->pending, hazard->here), bad));
    if (!bad) {
        if (unless(frame, good, after.sure)) list_buffer(frame, hazard);
        return;
    }
    Guard regardless = unless(frame, bad, guard_forget(frame->guards, good, is_provided, &frame->terms));
    report(frame, hazard, bad, good, !regardless || copies_with_callers(&hazard->work->op));
}
