// `main` ends in a call of `exit`, having released its other buffers, and one of its variables still holds
// this one.
#include "engine/checks/checks.h"
#include "engine/state/holders.h"
#include "engine/state/outcome.h"
#include "engine/state/spell.h"

static bool has_cleaned_up(const Frame *frame, Guard path) {
    EACH_TRACK(track, frame) {
        if (track_is_buffer(track) && !track->loop && overlap(frame, track->released, path)) return true;
    }
    return false;
}

static const Holder *variable_holding(const Frame *frame, const Track *track) {
    const Holder *holder = track->holders;
    while (holder && (holder->address->kind != TERM_LOCAL || holder->pointer != track->term ||
                      frame_is_temporary(frame, holder->address)))
        holder = holder->next;
    return holder;
}

// A `main` that never returns has its usual end here, unless a call has failed.
static void on_process_end(Frame *frame, const Ending *ending) {
    if (!frame->function->is_main || frame->returned || frame->loop) return;
    Guard usual = frame_successes(frame, ending->paths);
    if (!usual || !has_cleaned_up(frame, usual)) return;
    EACH_TRACK(track, frame) {
        if (!track_is_buffer(track) || track->is_judged || track->misuse || track->released) continue;
        const Holder *holder = variable_holding(frame, track);
        Guard exists = both(frame, usual, track->acquired), held = unless(frame, exists, track->gone);
        if (!holder || !frame_certain(frame, held, unless(frame, exists, held))) continue;
        Incident *open = incident_open(frame, INCIDENT_KEPT, track, spell_address(frame, holder->address));
        open->stored = step_keep(frame->results, track->acquired_at);
    }
}

const Subscriber CHECK_HELD_AT_EXIT = {.on_process_end = on_process_end};
