// Reachability, path by path, to a fixed point.
#include "engine/state/holders.h"
#include "engine/state/dealing.h"
#include "engine/state/enclosure.h"

static Guard reach(const Frame *frame, const Term *address, Guard in_variables) {
    const Term *root = address->root;
    if (root->kind == TERM_GLOBAL) return GUARD_ALWAYS;
    if (root->kind == TERM_LOCAL) {
        const IrVariable *variable = &frame->function->ir->variables[root->number];
        if (root->number == IR_RESULT) return GUARD_ALWAYS;
        return variable->is_temporary && variable->shape != IR_AGGREGATE ? GUARD_NEVER : in_variables;
    }
    const Track *track = root->track;
    bool is_owning = frame->program->has_counts && !term_is_loan(address) && enclosure_holding(address);
    // What an object owns goes with its last reference, whoever has that.
    if (is_owning && track && (track_is_counted(track) || track->unreferenced))
        return guard_not(frame->guards, unless(frame, track->released, track->unreferenced));
    if (track && root->kind == TERM_OBJECT)
        return unless(frame, either(frame, track->reached, track->gone), track_ended(frame, track));
    if (!term_has(root, TERM_IS_ENTRY)) return !term_is_loan(address) && enclosure_holding(address);
    return track ? guard_not(frame->guards, track->released) : GUARD_ALWAYS;
}

Guard holders_reach(const Frame *frame, const Term *address) { return reach(frame, address, GUARD_NEVER); }

static void list_holders(Frame *frame) {
    guards_spend(frame->guards, frame->cells->len / 4);
    for (guint i = frame->cells->len; i-- > 0;) {
        Term *address = frame->cells->pdata[i];
        EACH_CHOICE(choice, address->cell) {
            Track *track = choice->term->root->track;
            if (!track || choice->term->kind == TERM_CONTENTS) continue;
            Guard guard = unless(frame, choice->guard, address->settled);
            if (!guard) continue;
            Holder *holder = ARENA_NEW(frame->arena, Holder);
            *holder = (Holder){address, choice->term, guard, guard, track->holders};
            track->holders = holder;
        }
    }
}

static bool update_reach(Frame *frame, Track *track, Guard in_variables) {
    Guard before = track->reached;
    for (const Holder *holder = track->holders; holder; holder = holder->next) {
        if (term_is_view(holder->pointer)) continue;
        Guard through = both(frame, holder->guard, reach(frame, holder->address, in_variables));
        track->reached = either(frame, track->reached, through);
    }
    return track->reached != before;
}

void holders_find(Frame *frame, Guard in_variables) {
    EACH_TRACK(track, frame) {
        track->holders = NULL;
        track->reached = GUARD_NEVER;
    }
    list_holders(frame);
    EACH_TRACK(track, frame) {
        if (track->references || (track_is_counted(track) && !track->referent)) dealing_deal(frame, track);
    }
    for (bool has_changed = true; has_changed && !guards_exhausted(frame->guards);) {
        has_changed = false;
        EACH_TRACK(track, frame) {
            if (track_is_object(track)) has_changed |= update_reach(frame, track, in_variables);
        }
    }
}
