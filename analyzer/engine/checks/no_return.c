// An interpreter's or a project's error function is often not declared `noreturn`.
#include "engine/checks/no_return.h"

#include "engine/state/outcome.h"

static const BlindCall *call_after(const Frame *frame, const Event *release, Guard later) {
    if (!unless(frame, later, release->guard)) return NULL;
    for (guint i = frame->blind_calls->len; i-- > 0;) {
        const BlindCall *call = &g_array_index(frame->blind_calls, BlindCall, i);
        if (call->order < release->order) break;
        if (overlap(frame, call->path, release->guard) &&
            !unless(frame, both(frame, call->path, later), release->guard))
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
