// A function that hands out a global's buffer makes it anew on every call, as when its flag for "done once"
// is never set. No one path need show two calls: it is enough that two entry points each leave one live.
#include "engine/checks/checks.h"
#include "engine/checks/withdraw.h"
#include "engine/state/holders.h"
#include "engine/state/outcome.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"

static bool is_handed_out(Frame *frame, const Holder *holder) {
    const Value *result = term_local(&frame->terms, IR_RESULT)->cell;
    return result && (value_is(result, holder->pointer) || value_is(result, holder->address));
}

static bool is_remade_each_time(Frame *frame, const Track *buffer, const Holder *holder) {
    const Track *old = term_unary(&frame->terms, TERM_INITIAL, holder->address)->track;
    if (old && (old->released || old->gone || old->reached)) return false;
    return !frame_successes(frame,
                            unless(frame, frame->returned, both(frame, holder->guard, buffer->acquired)));
}

static void check_holder(Frame *frame, const Track *buffer, const Holder *holder) {
    if (holder->address->kind != TERM_GLOBAL || holder->pointer != buffer->term) return;
    const Event *store = track_store_at(buffer, holder->address);
    if (!store || store->step.inner || !is_handed_out(frame, holder) ||
        !is_remade_each_time(frame, buffer, holder))
        return;
    Incident *open = incident_open(frame, INCIDENT_LOST, buffer, spell_event(frame, store));
    open->overwritten = step_keep(frame->results, store->step);
    open->global = holder->address->entity;
    open->is_refill = open->is_dropped = true;
}

static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    EACH_TRACK(track, frame) {
        if (!track_is_buffer(track) || track->is_judged || track->released || track->gone) continue;
        for (const Holder *holder = track->holders; holder; holder = holder->next)
            check_holder(frame, track, holder);
    }
}

// ---- With the whole program known

// Other code could release or empty the global between two calls.
static bool is_named_elsewhere(const Program *program, const Incident *open) {
    EACH_FUNCTION(function, program) {
        if (function != open->function && !function->ir->only_throws && function_symbol(function) &&
            function_names_global(function, open->global))
            return true;
    }
    return false;
}

static bool leaves_live(const Function *function, const Symbol *global) {
    if (!function->outcome || function->outcome->has_caller || function->is_main) return false;
    const Site *site = function->outcome->sites;
    while (site && site->global != global) site = site->next;
    return site != NULL;
}

static bool has_two_entries(const Program *program, const Symbol *global) {
    unsigned count = 0;
    EACH_FUNCTION(function, program) count += leaves_live(function, global);
    return count > 1;
}

static void on_program_end(const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (!open->is_dropped || !open->is_refill || !open->global || is_named_elsewhere(program, open) ||
            !has_two_entries(program, open->global))
            continue;
        open->is_dropped = false;
        global_unlist(program, open->global);
    }
}

const Subscriber CHECK_REMADE_GLOBAL = {.on_function_end = on_function_end, .on_program_end = on_program_end};
