// A destructor ends an object's life. If a caller goes on using a buffer that the object had before the call,
// the function was only a step.
#include "engine/ownership/inference.h"
#include "engine/state/outcome.h"

static void check_holder(Frame *frame, const Track *buffer, const Term *cell) {
    const Track *object = cell->root->track;
    for (const Event *event = object ? object->events : NULL; event; event = event->earlier)
        if (event->kind == EVENT_DESTROYED && buffer->order < event->order &&
            event->order < buffer->used_order && term_is_within(cell, event->address) &&
            overlap(frame, event->guard, buffer->last_use))
            frame_observe(frame, (Observation){.kind = FACT_STEP, .symbol = function_symbol(event->callee)});
}

static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    EACH_TRACK(track, frame) {
        if (!track_is_buffer(track) || !track->used_order || track->misuse) continue;
        const Event *first = NULL;
        uint32_t homes = 0;
        for (const Event *event = track->events; event; event = event->earlier) {
            if (event->kind != EVENT_STORED || event->address->kind != TERM_FIELD) continue;
            homes += !first || first->address->entity != event->address->entity;
            first = event;
        }
        // One that the object only borrows, or that two objects share, may well outlive it.
        if (homes == 1 && first->step.instruction == track->acquired_at.instruction)
            check_holder(frame, track, first->address);
    }
}

const Subscriber INFER_STEPS = {.on_function_end = on_function_end};
