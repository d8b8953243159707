// A finding needs one path that loses the buffer. Advice needs every path to be fit for the release, so here
// each doubt counts against it.
#include "engine/advice/contents.h"

#include "engine/advice/reads.h"
#include "engine/advice/replay.h"
#include "engine/logic/algebra.h"
#include "engine/ownership/owners.h"
#include "engine/state/holders.h"
#include "engine/state/lifetime.h"
#include "engine/state/loans.h"
#include "engine/state/memory_read.h"
#include "engine/state/references.h"

bool address_is_lasting(const Term *address) {
    if (term_is_loan(address)) return false;
    if (address->root->kind != TERM_LOCAL) return true;
    const Field *field = term_last_field(address);
    return field && field->row && field->row->releases;
}

bool term_is_unset(const Term *value) {
    if (value->kind != TERM_CONTENTS && value->kind != TERM_INITIAL) return value->kind == TERM_UNSET;
    const Term *root = value->left->root;
    return root->kind == TERM_OBJECT ? !track_is_buffer(root->track)
                                     : root->kind == TERM_LOCAL && term_has(root, TERM_IS_UNSET);
}

bool family_is_like(const Family *a, const Family *b) { return g_str_equal(a->release, b->release); }

static Obstacle at_last_event(const Frame *frame, ObstacleKind kind, const Track *track, EventKind event,
                              Guard among) {
    const Event *last = frame_last_event(frame, track, event, among);
    return obstacle_at_step(kind, last ? &last->step : NULL);
}

static Obstacle at_store(const Frame *frame, ObstacleKind kind, const Track *track, const Term *address) {
    const Event *event = track_store_at(track, address);
    return event ? obstacle_at_step(kind, &event->step) : obstacle_here(frame, kind);
}

// It is no longer the place's to release.
static Obstacle parted_with(const Frame *frame, const Track *track, Guard here) {
    if (overlap(frame, track->released, here))
        return at_last_event(frame, OBSTACLE_RELEASED, track, EVENT_RELEASED, here);
    if (track->lineage.lasting_use)
        return obstacle_at_step(OBSTACLE_IN_USE, step_innermost(track->lineage.lasting_use));
    if (!overlap(frame, track->gone, here)) return (Obstacle){0};
    const GiveUp *give_up = track->give_ups;
    while (give_up && !overlap(frame, give_up->guard, here)) give_up = give_up->earlier;
    return obstacle_at_step(OBSTACLE_HANDED_ON, give_up ? &give_up->step : NULL);
}

// Another pointer to it will outlast the release. `own` is the place, or the object that it is a part of.
static Obstacle held_elsewhere(const Frame *frame, const Track *track, const Term *own, Guard here) {
    for (const Holder *holder = track->holders; holder; holder = holder->next) {
        const Term *address = holder->address, *root = address->root;
        if (term_is_within(address, own) || root == own || root == track->term || term_is_loan(address))
            continue;
        Guard held = both(frame, here, holder->guard);
        bool is_variable = root->kind == TERM_LOCAL && root->number != IR_RESULT;
        if (is_variable ? !variable_is_read_after(frame->function, (IrId)root->number, frame->now.instruction)
                        : !overlap(frame, held, holders_reach(frame, address)))
            continue;
        if (held) return at_store(frame, is_variable ? OBSTACLE_SHARED : OBSTACLE_HANDED_ON, track, address);
    }
    return (Obstacle){0};
}

static Obstacle still_lent(const Frame *frame, const Inspection *inspection, const Track *track, Guard here) {
    const Step *use = loans_lasting_use(frame, track, here);
    if (!use && inspection->outlives_release) use = track->lineage.lent_at;
    return use ? obstacle_at_step(OBSTACLE_IN_USE, step_innermost(use)) : (Obstacle){0};
}

static void inspect_fate(const Frame *frame, Inspection *inspection, const Track *track, const Term *own,
                         Guard here) {
    obstacle_note(&inspection->obstacle, parted_with(frame, track, here));
    obstacle_note(&inspection->obstacle, still_lent(frame, inspection, track, here));
    if (!inspection->is_counted)
        obstacle_note(&inspection->obstacle, held_elsewhere(frame, track, own, here));
}

// ---- Objects

static void inspect_part(Frame *frame, Inspection *inspection, Term *address, Guard released) {
    const Value *parts = memory_load(frame, address);
    EACH_CHOICE(part, parts) {
        Guard here = both(frame, released, part->guard);
        if (!here || term_is_null(part->term)) continue;
        if (part->term->kind == TERM_OBJECT)
            inspect_fate(frame, inspection, part->term->track, address->left, here);
        else if (term_is_unset(part->term))
            obstacle_note(&inspection->obstacle, (Obstacle){.kind = OBSTACLE_HALF_BUILT});
        else if (term_anchor(part->term)->kind == TERM_FRESH)
            inspection->has_unknown_part = true;
        else
            obstacle_note(&inspection->obstacle, (Obstacle){.kind = OBSTACLE_BORROWED_PART});
    }
}

// Each field that the destructor would release, on the object as it is now.
static void inspect_parts(Frame *frame, Inspection *inspection, Term *base, Guard here) {
    const Outcome *destructor = inspection->destructor->outcome;
    for (const FieldRelease *release = destructor ? destructor->releases : NULL; release;
         release = release->next) {
        const Owner *owner = release->field->owner->owner;
        if (!release->effect || release->field->shape == IR_AGGREGATE || !owner ||
            owner->destructor != inspection->destructor)
            continue;
        Link link = {.address = term_field(&frame->terms, base, release->field)};
        Guard may = owners_may_release(frame, release, &link);
        inspect_part(frame, inspection, link.address, both(frame, here, may));
    }
}

// ---- The place itself

static void inspect_object(Frame *frame, Inspection *inspection, Term *address, Term *object, Guard here) {
    const Track *track = object->track;
    if (inspection->family && !family_is_like(inspection->family, track->lineage.family))
        obstacle_note(&inspection->obstacle, obstacle_at_step(OBSTACLE_OTHER_FAMILY, &track->acquired_at));
    if (inspection->is_replacement) return;
    inspection->may_be_null |= unless(frame, here, track->acquired) != GUARD_NEVER;
    inspect_fate(frame, inspection, track, address, here);
    if (inspection->destructor) inspect_parts(frame, inspection, object, here);
}

static bool is_callers_own(const Term *value, const Term *address) {
    return value->kind == TERM_INITIAL && value->left == address &&
           (address->kind == TERM_FIELD || address->kind == TERM_GLOBAL);
}

// Only a failed acquisition leaves the place unset, and the code goes on to use it regardless.
static bool is_taken_to_succeed(const Frame *frame, const Inspection *inspection, Guard unset) {
    return !frame_successes(frame, unset) && !unless(frame, unset, inspection->passed);
}

// Where the reference is the function's to release: no place but this one, or a variable, has it.
static Guard where_free(const Frame *frame, const Track *reference, const Term *address) {
    Guard is_free = unless(frame, reference->acquired, either(frame, reference->released, reference->gone));
    for (const Holder *holder = reference->holders; holder; holder = holder->next) {
        const Term *root = holder->address->root;
        if (holder->address != address &&
            (holder->address != root || root->kind != TERM_LOCAL || root->number == IR_RESULT))
            is_free = unless(frame, is_free, unless(frame, holder->guard, holder->spare));
    }
    return is_free;
}

static void inspect_reference(Frame *frame, Inspection *inspection, Term *address, const Track *object,
                              Guard here) {
    Guard is_null = term_is_zero(&frame->terms, object->term);
    Guard is_free = track_is_object(object) ? where_free(frame, object, address) : GUARD_NEVER;
    EACH_REFERENCE(reference, object) is_free = either(frame, is_free, where_free(frame, reference, address));
    inspection->may_be_null |= unless(frame, here, object->acquired) != GUARD_NEVER;
    Guard unfit = unless(frame, both(frame, here, object->acquired), either(frame, is_free, is_null));
    if (!unfit) return;
    obstacle_note(&inspection->obstacle, parted_with(frame, object, unfit));
    obstacle_note(&inspection->obstacle,
                  (Obstacle){.kind = track_is_object(object) ? OBSTACLE_HANDED_ON : OBSTACLE_BORROWED});
}

static void inspect_choice(Frame *frame, Inspection *inspection, Term *address, Term *value, Guard here) {
    if (inspection->is_counted && !inspection->is_replacement && value->track &&
        (value->track->references || value->track->shared) && !is_callers_own(value, address)) {
        inspect_reference(frame, inspection, address, value->track, here);
    } else if (value->kind == TERM_OBJECT) {
        inspect_object(frame, inspection, address, value, here);
    } else if (term_is_unset(value)) {
        if (!inspection->is_replacement && !is_taken_to_succeed(frame, inspection, here))
            obstacle_note(&inspection->obstacle, (Obstacle){.kind = OBSTACLE_UNSET});
    } else if (!unless(frame, here, term_is_zero(&frame->terms, value))) {
        inspection->may_be_null = true;
    } else if (is_callers_own(value, address)) {
        inspection->has_callers_value = inspection->may_be_null = true;
        if (value->track && !inspection->is_replacement)
            inspect_fate(frame, inspection, value->track, address, here);
    } else {
        obstacle_note(&inspection->obstacle, (Obstacle){.kind = OBSTACLE_BORROWED});
    }
}

static bool is_struct(const Frame *frame, const Term *address) {
    if (address->kind == TERM_FIELD) return ((const Field *)address->entity)->shape == IR_AGGREGATE;
    return address->kind == TERM_LOCAL &&
           frame->function->ir->variables[address->number].shape == IR_AGGREGATE;
}

void contents_inspect(Frame *frame, Inspection *inspection, Term *address) {
    if (inspection->destructor && is_struct(frame, address)) {
        inspect_parts(frame, inspection, address, frame->path);
        return;
    }
    const Value *held = memory_load(frame, address);
    EACH_CHOICE(choice, held) {
        Guard here = on_path(frame, choice->guard);
        if (here) inspect_choice(frame, inspection, address, choice->term, here);
    }
}
