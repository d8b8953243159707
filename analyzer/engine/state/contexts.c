// Pairs the release of a context with its retain.
#include "engine/state/contexts.h"

#include "engine/state/doors.h"
#include "engine/state/lifetime.h"

void contexts_retain(Frame *frame) {
    if (!frame->context_retained) frame->context_order = ++frame->order;
    frame->context_retained = either(frame, frame->context_retained, frame->path);
}

void contexts_release(Frame *frame) {
    Guard paired = frame->function->is_main ? GUARD_NEVER : on_path(frame, frame->context_retained);
    frame->context_retained = unless(frame, frame->context_retained, frame->path);
    if (paired != frame->path) lifetime_reset_device(frame, guard_not(frame->guards, paired));
    EACH_TRACK(track, frame) {
        if (!track_is_object(track) || !track->lineage.family->ends_at_reset ||
            track->order < frame->context_order)
            continue;
        doors_restore(frame, track, paired, HANDED_OVER);
        track->gone_order = ++frame->order;
    }
}
