// A global still holds a buffer when `main` ends.
#include "engine/checks/checks.h"
#include "engine/ownership/owners.h"
#include "engine/state/holders.h"
#include "engine/state/spell.h"

static const Holder *global_holder(const Track *track, unsigned depth) {
    for (const Holder *holder = track->holders; holder && depth < 6; holder = holder->next) {
        if (term_is_loan(holder->address)) continue;
        const Term *root = holder->address->root;
        if (root->kind != TERM_LOCAL && root->kind != TERM_OBJECT) return holder;
        const Holder *outer = root->kind == TERM_OBJECT ? global_holder(root->track, depth + 1) : NULL;
        if (outer) return outer;
    }
    return NULL;
}

static const Event *first_store_at(const Track *track, const Term *address) {
    const Event *first = NULL;
    for (const Event *event = track->events; event; event = event->earlier)
        if (event->kind == EVENT_STORED && event->address == address) first = event;
    return first;
}

static void open_kept(Frame *frame, Track *track, const Holder *holder) {
    const Event *store = first_store_at(holder->pointer->root->track, holder->address);
    const Term *anchor = term_anchor(holder->address);
    if (!store || anchor->kind != TERM_GLOBAL) return;
    Incident *open = incident_open(frame, INCIDENT_KEPT, track, spell_event(frame, store));
    open->stored = step_innermost(step_keep(frame->results, store->step));
    open->accumulation = track_undrained(frame, track);
    open->global = anchor->entity;
    open->owning_field = term_last_field(track->holders->address);
}

static void on_function_end(Frame *frame, const Ending *ending) {
    if (!frame->function->is_main) return;
    Guard among = unless(frame, ending->paths, ending->in_variables);
    EACH_TRACK(track, frame) {
        if (!track_is_buffer(track) || track->is_judged || track->misuse) continue;
        Guard exists = both(frame, among, track->acquired);
        Guard kept =
            unless(frame, both(frame, exists, track->reached), either(frame, track->released, track->gone));
        const Holder *holder = global_holder(track, 0);
        if (holder && frame_certain(frame, kept, unless(frame, exists, kept)))
            open_kept(frame, track, holder);
    }
}

static bool is_destroyed_unseen(const Incident *open) {
    const FieldRelease *release = owners_any_release(open->owning_field);
    return open->global->is_released_by_callback || (release && release->function->ir->role == IR_DESTRUCTOR);
}

static void on_program_end(G_GNUC_UNUSED const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->kind == INCIDENT_KEPT && is_destroyed_unseen(open)) open->is_dropped = true;
    }
}

const Subscriber CHECK_KEPT_AT_EXIT = {.on_function_end = on_function_end, .on_program_end = on_program_end};
