// An argument that is left in a place which owns it is consumed. From there on the function has that
// reference, so the place's destructor is checked for it as for any other.
#include "engine/ownership/inference.h"
#include "engine/state/enclosure.h"
#include "engine/state/holders.h"
#include "engine/state/references.h"
#include "engine/state/tracks.h"

static bool consume(Frame *frame, Track *argument, const Holder *holder, Guard paths) {
    Enclosure to = enclosure_of(holder->address);
    const Event *store = track_store_at(argument, holder->address);
    Guard consumed = unless(frame, both(frame, holder->spare, paths), argument->released);
    if (to.holding != HOLDS_REFERENCE || !(to.object || to.array) || !store || !consumed) return false;
    Lineage lineage = references_lineage(frame);
    if (to.place->kind == TERM_FIELD) lineage.type = ((const Field *)to.place->entity)->record;
    frame->now.instruction = store->step.instruction;
    const Track *reference = references_retain(frame, argument->term, consumed, &lineage, store->step.inner);
    if (reference)
        lifetime_log_release(frame, argument, reference->acquired,
                             &(Release){.effect = frame->program->drop, .inner = store->step.inner});
    frame->now.instruction = NULL;
    return reference != NULL;
}

static void on_function_end(Frame *frame, const Ending *ending) {
    bool has_news = false;
    for (uint32_t i = 0, count = frame->program->has_counts ? frame->tracks->len : 0; i < count; i++) {
        Track *track = frame_track_at(frame, i);
        if (!term_is_provided(track->term) || track->term->left->kind != TERM_LOCAL || track->dropped)
            continue;
        for (const Holder *holder = track->holders; holder; holder = holder->next)
            has_news |= holder->pointer == track->term && consume(frame, track, holder, ending->paths);
    }
    if (has_news) holders_find(frame, ending->in_variables);
}

const Subscriber INFER_CONSUMED = {.on_function_end = on_function_end};
