// Learns which fields count references.
#include "engine/logic/algebra.h"
#include "engine/ownership/inference.h"
#include "engine/state/outcome.h"
#include "engine/state/value.h"

// It goes on a list of spare objects, in a global or in its pool.
static bool puts_away(const Event *event) {
    return event->kind == EVENT_STORED && event->address->root->kind != TERM_LOCAL &&
           term_has(event->address, TERM_IS_ENTRY);
}

static bool is_put_away(const Track *object) {
    const Event *event = object ? object->events : NULL;
    while (event && !puts_away(event)) event = event->earlier;
    return event != NULL;
}

// Where the function frees the object, passes it to code that is out of sight, or puts it on a list.
static Guard disposed_of(const Frame *frame, const Track *object) {
    Guard disposed = GUARD_NEVER;
    for (const Event *event = object ? object->events : NULL; event; event = event->earlier)
        if (event->kind == EVENT_RELEASED || event->kind == EVENT_LENT || puts_away(event))
            disposed = either(frame, disposed, event->guard);
    return disposed;
}

// The function releases buffers; or it keeps the object for later, and the object has one.
static bool leads_to_buffers(const Frame *frame, const Term *count) {
    while (count->left->kind == TERM_FIELD) count = count->left;
    const Record *type = ((const Field *)count->entity)->owner;
    return frame->function->is_relevant || (type && type->has_buffers);
}

// A count of the users of something that the object holds is only a count.
static void note_references(Frame *frame, Term *address, Term *count) {
    const Track *object = term_whole(address)->track;
    Guard disposed = object && object->released ? object->released : disposed_of(frame, object);
    if (!term_is_provided(term_whole(address)) || !disposed || !leads_to_buffers(frame, address) ||
        unless(frame, disposed, term_at_most(&frame->terms, count, 1)))
        return;
    int last = unless(frame, disposed, term_at_most(&frame->terms, count, 0)) != GUARD_NEVER;
    frame_observe(frame, (Observation){.kind = FACT_REFERENCES, .field = address->entity, .argument = last});
}

static bool guards_release(Frame *frame, Term *count) {
    Guard is_last = term_at_most(&frame->terms, count, 1);
    EACH_TRACK(track, frame) {
        if (track->released && term_has(track->term, TERM_IS_ENTRY) &&
            !unless(frame, track->released, is_last))
            return true;
    }
    return false;
}

// A count is a field that is decremented, with something released, or the object put away, only when it runs
// out.
static void find_counts(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    for (guint i = 0; i < frame->cells->len; i++) {
        Term *address = frame->cells->pdata[i];
        Term *count = address->kind == TERM_FIELD
                          ? term_find(&frame->terms, TERM_INITIAL, address, NULL, 0, NULL)
                          : NULL;
        if (!count || ((const Field *)address->entity)->is_given_at_birth ||
            !value_is(address->cell, term_offset(&frame->terms, count, -1)))
            continue;
        bool releases = guards_release(frame, count);
        if (releases) frame_observe(frame, (Observation){.kind = FACT_COUNT, .field = address->entity});
        if (releases || is_put_away(term_whole(address)->track)) note_references(frame, address, count);
    }
}

const Subscriber INFER_COUNTS = {.on_function_end = find_counts};
