// An interpreter's or a project's error function is often not declared `noreturn`.
#include "engine/checks/no_return.h"

#include "engine/state/outcome.h"

// The function is also called on the way of every path that gets there, so it does return.
static bool is_seen_to_return(const Frame *frame, const Symbol *callee, Guard later) {
    for (guint i = 0; i < frame->blind_calls->len; i++) {
        const BlindCall *call = &g_array_index(frame->blind_calls, BlindCall, i);
        if (call->callee == callee && !unless(frame, later, call->path)) return true;
    }
    return false;
}

static const BlindCall *call_after(const Frame *frame, const Event *release, Guard later) {
    if (!unless(frame, later, release->guard)) return NULL;
    for (guint i = frame->blind_calls->len; i-- > 0;) {
        const BlindCall *call = &g_array_index(frame->blind_calls, BlindCall, i);
        if (call->order < release->order) break;
        if (overlap(frame, call->path, release->guard) &&
            !unless(frame, both(frame, call->path, later), release->guard) &&
            !is_seen_to_return(frame, call->callee, later))
            return call;
    }
    return NULL;
}

bool assume_no_return(Frame *frame, Track *track, const Event *release, Guard later) {
    const BlindCall *call = call_after(frame, release, later);
    if (call && !track->awaits_no_return)
        frame_list(frame, track, (Cause){REASON_MAY_NOT_RETURN, false, call->callee},
                   (Step){frame->function, call->instruction, NULL});
    track->awaits_no_return |= call != NULL;
    return call != NULL;
}
