// A function shuts down by releasing the buffers in a file's globals, and no code releases this one.
#include "engine/checks/checks.h"
#include "engine/checks/withdraw.h"
#include "engine/state/holders.h"
#include "engine/state/lifetime.h"
#include "engine/state/outcome.h"
#include "engine/state/spell.h"

// The global that the address is, or is an element of. A global struct's fields are in the owner table.
static const Symbol *global_at(const Term *address) {
    const Term *part = term_named_part(address);
    return part && part->kind == TERM_GLOBAL ? part->entity : NULL;
}

static void note_emptied(Frame *frame, const Term *address) {
    const Term *anchor = term_anchor(address);
    if (anchor->kind != TERM_GLOBAL || !function_names_global(frame->function, anchor->entity)) return;
    SymbolList item = {anchor->entity, frame->outcome->emptied};
    frame->outcome->emptied = arena_copy(frame->results, &item, sizeof item);
}

static bool is_refilled(const Term *address) {
    for (uint32_t i = 0; address->cell && i < address->cell->count; i++)
        if (address->cell->choices[i].term->root->kind == TERM_OBJECT) return true;
    return false;
}

// A buffer that goes out of sight may be released there.
static void note_parted_with(Frame *frame, const Track *track) {
    const Event *release = frame_last_event(frame, track, EVENT_RELEASED, GUARD_ALWAYS);
    bool is_released = release && !effect_is_quiet(release->effect);
    if (!is_released && !track->gone && !track->dropped) return;
    if (!track_is_object(track)) {
        if (track->term->left && (!is_released || !is_refilled(track->term->left)))
            note_emptied(frame, track->term);
        frame->outcome->shuts_down |= is_released && global_at(track->term) &&
                                      function_names_global(frame->function, global_at(track->term));
        return;
    }
    if (is_released &&
        (track_was_replaced(track, release) || release->step.instruction == track->acquired_at.instruction))
        return;
    for (const Event *event = track->events; event; event = event->earlier)
        if (event->kind == EVENT_STORED) note_emptied(frame, event->address);
}

static void note_held(Frame *frame, const Track *buffer, const Holder *holder) {
    const Symbol *global = global_at(holder->address);
    if (!global || holder->pointer != buffer->term) return;
    frame->outcome->fills_global = true;
    if (buffer->is_judged || buffer->misuse || buffer->gone ||
        !function_names_global(frame->function, global) ||
        !unless(frame, both(frame, both(frame, holder->guard, buffer->acquired), frame->returned),
                buffer->released))
        return;
    Incident *open = incident_open(frame, INCIDENT_LEFT, buffer, spell_address(frame, holder->address));
    open->global = global;
    open->is_dropped = true;
}

// A buffer that two places hold may be released through the other.
static bool has_one_home(const Track *buffer) {
    unsigned count = 0;
    for (const Holder *holder = buffer->holders; holder; holder = holder->next)
        count += holder->address->root->kind != TERM_LOCAL && holder->pointer == buffer->term &&
                 !term_is_loan(holder->address);
    return count == 1;
}

static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    EACH_TRACK(track, frame) {
        note_parted_with(frame, track);
        for (const Holder *holder = track_is_buffer(track) && has_one_home(track) ? track->holders : NULL;
             holder; holder = holder->next)
            note_held(frame, track, holder);
    }
}

static const Function *shutdown_beside(const Program *program, const Symbol *global) {
    EACH_FUNCTION(function, program) {
        const Outcome *outcome = function->outcome;
        if (!outcome || !outcome->shuts_down || outcome->fills_global || function->is_main) continue;
        for (const SymbolList *item = outcome->emptied; item; item = item->next)
            if (global->home && !g_strcmp0(item->symbol->home, global->home) &&
                function_names_global(function, item->symbol))
                return function;
    }
    return NULL;
}

// Code that was not followed, or that is not at hand, may name the global too.
static bool may_be_released(const Program *program, const Symbol *global) {
    bool is_in_sight = global->is_internal;
    EACH_FUNCTION(function, program) {
        is_in_sight |= function->is_main;
        if (!function->outcome) continue;
        if (function->outcome->is_exhausted && function_names_global(function, global)) return true;
        for (const SymbolList *item = function->outcome->emptied; item; item = item->next)
            if (item->symbol == global) return true;
    }
    return !is_in_sight || global->is_unfollowed;
}

static void take_over(const Program *program, const GPtrArray *incidents, const Incident *left) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *other = incidents->pdata[i];
        if (other != left && other->global == left->global && other->kind == INCIDENT_KEPT)
            other->is_dropped = true;
    }
    global_unlist(program, left->global);
}

// An accumulation says more.
static bool is_reported(const GPtrArray *incidents, const Symbol *global) {
    for (guint i = 0; i < incidents->len; i++) {
        const Incident *other = incidents->pdata[i];
        if (other->global == global && !other->is_dropped &&
            (other->kind == INCIDENT_LEFT || other->accumulated))
            return true;
    }
    return false;
}

static void on_program_end(const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        const Function *shutdown =
            open->kind == INCIDENT_LEFT ? shutdown_beside(program, open->global) : NULL;
        if (!shutdown || may_be_released(program, open->global) || is_reported(incidents, open->global))
            continue;
        open->is_dropped = false;
        open->destructor = (Destructor){.name = shutdown->name,
                                        .where = ir_location(shutdown->unit->ir, shutdown->ir->span),
                                        .function = shutdown};
        take_over(program, incidents, open);
    }
}

const Subscriber CHECK_GLOBAL_NOT_FREED = {.on_function_end = on_function_end,
                                           .on_program_end = on_program_end};
