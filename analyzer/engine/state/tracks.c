// Opens and closes tracks.
#include "engine/state/tracks.h"

Track *lifetime_acquire(Frame *frame, Lineage lineage, Guard guard, const Step *inner) {
    Track *track = frame_track(frame, term_unique(&frame->terms, TERM_OBJECT, 0, frame->path));
    track->lineage = lineage;
    track->came_owned = lineage.claimed != NULL;
    track->acquired = on_path(frame, guard);
    track->acquired_at = frame_step(frame, inner);
    track->order = ++frame->order;
    track->loop = frame->loop;
    if (!lineage.family->is_quiet) frame->buffer_order = track->order;
    return track;
}

void lifetime_log_release(Frame *frame, Track *track, Guard here, const Release *release) {
    Event *event = frame_log(frame, track, EVENT_RELEASED, here, release->inner);
    if (!effect_is_quiet(release->effect)) frame->buffer_order = event->order;
    event->effect = release->effect;
    event->address = release->through;
    event->known_fields = release->known_fields;
    track->released = either(frame, track->released, here);
    if (effect_is_counted(release->effect)) track->unreferenced = either(frame, track->unreferenced, here);
}
