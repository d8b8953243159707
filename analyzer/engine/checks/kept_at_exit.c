// A global still holds a buffer when `main` ends.
#include "engine/checks/checks.h"
#include "engine/ownership/owners.h"
#include "engine/state/holders.h"
#include "engine/state/sharing.h"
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
    open->is_shared = track->lineage.is_managed || sharing_encloses(track);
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

static bool names_global(const Function *function, IrId id, const Symbol *global) {
    const IrExpr *expr = &function->ir->exprs[id];
    while (expr->kind >= IR_FIELD) expr = &function->ir->exprs[expr->left];
    return expr->kind == IR_GLOBAL && function->unit->symbols[expr->left] == global;
}

static bool instruction_names(const Function *function, const IrInstruction *at, const Symbol *global) {
    bool names = at->kind == IR_ASSIGN &&
                 (names_global(function, at->target, global) || names_global(function, at->value, global));
    for (IrId i = 0; i < at->argument_count; i++)
        names |= names_global(function, function->ir->arguments[at->first_argument + i].value, global);
    return names;
}

// Shared owners go when the process ends, so a container of them is at fault only if all that it does is
// grow.
static bool only_grows(const Program *program, const Incident *open) {
    const Step *adding = step_innermost(open->accumulated);
    EACH_FUNCTION(function, program) EACH_INSTRUCTION(at, function) {
        bool is_adding = function->ir->span.line == adding->function->ir->span.line &&
                         at->span.line == adding->instruction->span.line;
        if (function->ir->role != IR_INITIALIZER && !is_adding &&
            instruction_names(function, at, open->global))
            return false;
    }
    return true;
}

static void on_program_end(const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->kind != INCIDENT_KEPT || !open->global) continue;
        open->is_dropped |=
            open->is_shared ? !open->accumulated || !only_grows(program, open) : is_destroyed_unseen(open);
    }
}

const Subscriber CHECK_KEPT_AT_EXIT = {.on_function_end = on_function_end, .on_program_end = on_program_end};
