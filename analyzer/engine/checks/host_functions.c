// A stream's host function makes a release that is not allowed there, or outlives the variable that it is
// given.
#include "engine/checks/checks.h"
#include "engine/checks/race.h"
#include "engine/state/outcome.h"
#include "engine/summary/summary.h"

// What a device reset would end is the driver's to release.
static bool calls_the_driver(const Effect *release) {
    bool is_drivers = false;
    for (uint32_t i = 0; i < release->family_count; i++) is_drivers |= release->families[i]->ends_at_reset;
    return is_drivers && !release->families[0]->is_quiet;
}

// A release that the host function spells itself is meant to run. One in a helper counts if it tests nothing
// but its own pointer.
static bool is_meant(const Summary *summary, const SavedEffect *release) {
    if (!release->step->inner || release->guard == GUARD_ALWAYS) return true;
    for (Guard guard = release->guard; guard > GUARD_ALWAYS;
         guard = MAX(summary->guards[guard].low, summary->guards[guard].high))
        if (summary->guards[guard].symbol != release->subject) return false;
    return true;
}

static void report_release(Frame *frame, const StreamOp *op, const Function *callback,
                           const SavedEffect *release) {
    Race race = {.queued = step_keep(frame->results, op->step),
                 .stream = party_describe(frame, op->stream).name,
                 .callback = callback->name};
    Incident *open = incident_open(frame, INCIDENT_CALLBACK_RELEASE, NULL, callback->name);
    const SavedTerm *subject = &frame_summary_of(frame, callback)->terms[release->subject];
    bool is_its_data =
        op->subject && frame_summary_of(frame, callback)->terms[subject->left].kind == TERM_LOCAL;
    Buffer buffer = is_its_data ? party_describe(frame, op->subject) : (Buffer){0};
    open->buffers = arena_copy(frame->results, &buffer, sizeof buffer);
    open->buffer_count = 1;
    open->race = arena_copy(frame->results, &race, sizeof race);
    open->at = open->released = release->step;
}

static void on_stream(Frame *frame, const StreamOp *op) {
    const Function *callback = race_callback(op);
    const Summary *summary = callback ? frame_summary_of(frame, callback) : NULL;
    for (uint32_t i = 0; summary && i < summary->effect_count; i++) {
        const SavedEffect *effect = &summary->effects[i];
        if (effect->kind == SAVED_RELEASE && calls_the_driver(effect->effect) && is_meant(summary, effect))
            report_release(frame, op, callback, effect);
    }
}

static void on_function_end(Frame *frame, const Ending *ending) {
    if (!frame->streams || frame->function->is_main) return;
    EACH_QUEUED(work, &frame->streams->queue) {
        if (work->op.kind != OP_CALLBACK || work->op.subject->term->kind != TERM_LOCAL) continue;
        race_judge(frame, &(Hazard){INCIDENT_CALLBACK_DANGLING, work, work->op.guard,
                                    streams_successes(frame, ending->paths), NULL,
                                    (Step){work->op.step.function, work->op.step.instruction, NULL}, NULL});
    }
}

const Subscriber CHECK_HOST_FUNCTIONS = {.on_stream = on_stream, .on_function_end = on_function_end};
