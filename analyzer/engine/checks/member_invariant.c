// What a class's destructor releases, the class owns between any two calls of its methods. So a method must
// not let go of such a member's pointer without dealing with it, nor release one and keep it.
//
// No caller need be in sight. One that may do the other half of the work excuses the method.
#include "engine/checks/checks.h"
#include "engine/checks/members.h"
#include "engine/logic/algebra.h"
#include "engine/ownership/owners.h"
#include "engine/state/changes.h"
#include "engine/state/holders.h"
#include "engine/state/lifetime.h"
#include "engine/state/sharing.h"
#include "engine/state/value.h"

typedef struct Discard {
    Term *member; // its address
    Step step;
    bool is_whole; // all of a container's elements
    Guard path;
    struct Discard *next;
} Discard;

static bool goes_through(const Term *term, const Term *member) {
    while (term && term != member && term->kind != TERM_FRESH) term = term->left;
    return term == member;
}

static void on_arguments(Frame *frame, const IrInstruction *call) {
    if (call->builtin != IR_DISCARD || frame->function->ir->role != IR_PLAIN_FUNCTION) return;
    Term *member = value_single(frame->now.arguments[1]);
    const IrExpr *first = &frame->function->ir->exprs[call_argument(frame, 0)->value];
    const Discard *known = frame->discards;
    while (known && known->member != member) known = known->next;
    if (!known && is_callers_member(member))
        frame->discards = arena_copy(
            frame->arena,
            &(Discard){member, frame_step(frame, NULL), first->kind == IR_LOAD, frame->path, frame->discards},
            sizeof(Discard));
}

// The pointers between the member and the term, those to containers' storage aside.
static unsigned count_hops(const Term *term, const Term *member) {
    unsigned hops = 0;
    for (; term != member; term = term->left)
        hops += (term->kind == TERM_INITIAL || term->kind == TERM_CONTENTS) &&
                !term_is_field_of_kind(term->left, IR_ELEMENTS);
    return hops;
}

// It may be, or hold, a pointer that the member had and that only the member owns.
static bool is_from(const Term *value, const Term *member) {
    if (value->kind != TERM_INITIAL && value->kind != TERM_CONTENTS) return false;
    const Field *field = value->left->kind == TERM_FIELD ? value->left->entity : NULL;
    if (field && (field->is_number || field->kind || (field_is_storage(field) && field->shape == IR_INTEGER)))
        return false;
    return goes_through(value, member) && !sharing_leads_to(value) && count_hops(value, member) <= 1;
}

// A limit that only made the analysis lose track of it is no sign that the code did anything.
static bool may_be_parted_with(const Track *track, bool is_storage) {
    for (const GiveUp *give_up = track->give_ups; give_up; give_up = give_up->earlier) {
        Cause cause = give_up->cause;
        bool is_approximation =
            cause.reason == REASON_LOOP || (cause.reason == REASON_TANGLED && cause.is_loan);
        if (is_storage ? !reason_is_limit(cause.reason) : !is_approximation) return true;
    }
    for (const Event *event = is_storage ? NULL : track->events; event; event = event->earlier)
        if (event->kind == EVENT_STORED && event->address->root->kind != TERM_LOCAL) return true;
    return track->handed || (track->released && !is_storage);
}

// Deeper inside an element, only a release that leaves no new buffer is the end of it.
static bool is_ended(const Track *track, const Term *member) {
    const Term *term = track->term;
    if (term->kind != TERM_INITIAL && term->kind != TERM_CONTENTS) return false;
    bool is_storage = term_is_field_of_kind(term->left, IR_ELEMENTS);
    if (count_hops(term, member) <= (is_storage ? 0U : 1U)) return may_be_parted_with(track, is_storage);
    return !is_storage && track->released && !(term->left->cell && value_has_object(term->left->cell));
}

// Two containers may list the same objects.
static bool is_released_from_other(const Track *track, const Term *member) {
    const Term *storage = track->released && term_is_provided(track->term) ? track->term->left->root : NULL;
    return storage && storage->kind == TERM_INITIAL && term_is_field_of_kind(storage->left, IR_ELEMENTS) &&
           !goes_through(storage, member) && !term_is_field_of_kind(track->term->left, IR_ELEMENTS);
}

static bool is_dealt_with(Frame *frame, const Term *member) {
    EACH_TRACK(track, frame) {
        if (is_released_from_other(track, member)) return true;
        if (goes_through(track->term, member) && !sharing_leads_to(track->term) && is_ended(track, member))
            return true;
    }
    for (guint i = 0; i < frame->cells->len; i++) {
        const Term *cell = frame->cells->pdata[i];
        if (goes_through(cell, member) || !holders_reach(frame, cell)) continue;
        EACH_CHOICE(choice, cell->cell) {
            if (is_from(choice->term, member)) return true;
        }
    }
    return false;
}

static bool only_emptied(const Term *size) {
    EACH_CHOICE(choice, size->cell) {
        if (!term_is_null(choice->term) && choice->term->left != size) return false;
    }
    return true;
}

// A function that clears a container and fills it may be setting it up, unless a change of size leads there.
static bool is_filled_again(const Term *member) {
    for (const Term *part = member->first_child; part; part = part->next_sibling)
        if (!term_is_field_of_kind(part, IR_ELEMENTS) && part->cell && !only_emptied(part)) return true;
    return false;
}

static void check_discards(Frame *frame) {
    for (const Discard *discard = frame->discards; discard; discard = discard->next)
        if (!is_dealt_with(frame, discard->member) &&
            !(discard->is_whole && is_filled_again(discard->member) &&
              !frame_tests_change(frame, discard->path)))
            member_open(frame, INCIDENT_LOST, discard->member, MEMBER_DISCARDED)->overwritten =
                step_keep(frame->results, discard->step);
}

// The store that gives the member another object's pointer where it may have had one of its own.
static const Event *taking_store(Frame *frame, Term *member) {
    Guard was_empty = term_is_zero(&frame->terms, term_unary(&frame->terms, TERM_INITIAL, member));
    EACH_CHOICE(choice, member->cell) {
        const Term *next = choice->term;
        if (term_is_provided(next) && next->track && next->left->root != member->root &&
            unless(frame, both(frame, choice->guard, frame->returned), was_empty))
            return track_store_at(next->track, member);
    }
    return NULL;
}

static void check_assignment(Frame *frame) {
    const Term *self = term_unary(&frame->terms, TERM_INITIAL, term_local(&frame->terms, IR_FIRST_PARAMETER));
    for (guint i = 0; i < frame->cells->len; i++) {
        Term *member = frame->cells->pdata[i];
        if (!is_callers_member(member) || member->root != self || field_is_storage(member->entity)) continue;
        const Event *store = taking_store(frame, member);
        if (store && !is_dealt_with(frame, member))
            member_open(frame, INCIDENT_LOST, member, MEMBER_ASSIGNED)->overwritten =
                step_keep(frame->results, store->step);
    }
}

// The container whose every element the term stands for a part of, or NULL.
static const Term *swept_container(const Term *term) {
    for (; term && term->kind != TERM_FRESH; term = term->left)
        if (term->kind == TERM_ELEMENT && term_has(term->right, TERM_IS_COUNTER) &&
            term->left->kind == TERM_INITIAL && term_is_field_of_kind(term->left->left, IR_ELEMENTS))
            return term->left->left->left;
    return NULL;
}

// Any store might be to a flag that tells the destructor.
static void check_kept_elements(Frame *frame) {
    EACH_TRACK(track, frame) {
        const Term *member = track->released ? swept_container(track->term) : NULL;
        const Event *release = is_callers_member(member)
                                   ? frame_last_event(frame, track, EVENT_RELEASED, frame->returned)
                                   : NULL;
        if (!release || effect_is_quiet(release->effect) || effect_is_counted(release->effect) ||
            release->known_fields > 1 || track->misuse)
            continue;
        if (writes_callers_memory(frame)) return;
        Incident *open = member_open(frame, INCIDENT_SECOND_RELEASE, member, MEMBER_KEPT);
        open->at = open->released = step_keep(frame->results, release->step);
        return;
    }
}

// Of a throwing twin.
static void check_stale_members(Frame *frame) {
    EACH_TRACK(track, frame) {
        const Term *member = term_is_provided(track->term) ? track->term->left : NULL;
        const Event *release = is_callers_member(member)
                                   ? frame_last_event(frame, track, EVENT_RELEASED, frame->returned)
                                   : NULL;
        if (!release || release->known_fields || effect_is_quiet(release->effect) ||
            effect_is_counted(release->effect))
            continue;
        if (writes_callers_memory(frame)) return;
        Incident *open = member_open(frame, INCIDENT_SECOND_RELEASE, member, MEMBER_STALE);
        open->at = open->released = step_keep(frame->results, release->step);
    }
}

static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    const IrFunction *ir = frame->function->ir;
    if (ir->only_throws) check_stale_members(frame);
    if (ir->role != IR_PLAIN_FUNCTION || ir->only_throws || function_is_implicit(frame->function)) return;
    if (ir->is_assignment) check_assignment(frame);
    check_discards(frame);
    check_kept_elements(frame);
}

// ---- With the whole program known

static bool returns_from(const Summary *summary, const Field *field) {
    for (uint32_t i = 0; summary && i < summary->write_count; i++) {
        const SavedWrite *write = &summary->writes[i];
        for (uint32_t k = 0; write->is_result && !summary->returns_status && k < write->choice_count; k++)
            if (saved_term_passes(summary, summary->choices[write->first_choice + k].term, field))
                return true;
    }
    return false;
}

static bool does_other_half(const Function *sibling, const Incident *open) {
    const Field *field = open->owning_field;
    if (sibling == open->function || sibling->ir->role != IR_PLAIN_FUNCTION ||
        !function_names_field(sibling, field))
        return false;
    if (open->member_fault == MEMBER_KEPT)
        return sibling->summary && sibling->summary->write_count > sibling->summary->returns_status;
    return release_through(sibling->summary, field) || returns_from(sibling->summary, field);
}

static bool is_excused_by(const Function *caller, const Incident *open) {
    if (caller->ir->role != IR_PLAIN_FUNCTION || function_names_field(caller, open->owning_field))
        return true;
    for (const FunctionList *sibling = caller->callees; sibling; sibling = sibling->next)
        if (does_other_half(sibling->function, open)) return true;
    return false;
}

static bool is_twin_of_resize(const Program *program, const Function *twin) {
    EACH_FUNCTION(function, program) {
        if (!function->ir->only_throws && function->ir->span.line == twin->ir->span.line &&
            g_str_equal(function->name, twin->name) && unit_has_function(twin->unit, function))
            return function->outcome && function->outcome->is_resize;
    }
    return false;
}

static bool is_excused(const Program *program, const Incident *open) {
    if (open->member_fault == MEMBER_STALE) return !is_twin_of_resize(program, open->function);
    bool has_caller = false;
    EACH_FUNCTION(caller, program) {
        if (open->member_fault == MEMBER_ASSIGNED || caller->ir->only_throws ||
            !function_list_has(caller->callees, open->function))
            continue;
        if (is_excused_by(caller, open)) return true;
        has_caller = true;
    }
    return open->member_fault == MEMBER_KEPT && !has_caller;
}

// The caller names the element to take out, by the very pointer that the destructor would release.
static bool may_unregister(const Incident *open, const Summary *destructor, const SavedEffect *release) {
    const IrFunction *ir = open->function->ir;
    bool takes_pointer = false;
    for (uint32_t i = 1; i < ir->parameter_count; i++)
        takes_pointer |= ir->variables[IR_FIRST_PARAMETER + i].shape == IR_POINTER &&
                         !ir->variables[IR_FIRST_PARAMETER + i].is_reference;
    for (uint32_t term = release->subject; term; term = destructor->terms[term].left) {
        const Field *field =
            destructor->terms[term].kind == TERM_FIELD ? destructor->terms[term].entity : NULL;
        if (field && g_str_equal(field->name, "second") && field->shape == IR_AGGREGATE) return false;
    }
    return takes_pointer && open->member_fault == MEMBER_DISCARDED;
}

// A caller has seen the loss of a buffer that it knew.
static void drop_repeats(const GPtrArray *incidents, const Incident *open) {
    for (guint i = 0; open->overwritten && i < incidents->len; i++) {
        Incident *other = incidents->pdata[i];
        if (other == open || other->kind != INCIDENT_LOST || other->member_fault) continue;
        for (const Step *step = other->overwritten; step; step = step->inner)
            other->is_dropped |=
                step->function == open->function && other->owning_field &&
                (other->owning_field == open->owning_field || field_is_storage(other->owning_field) ||
                 step->instruction->span.line == open->overwritten->instruction->span.line);
    }
}

// A caller has seen the second release itself.
static bool is_seen_by_caller(const GPtrArray *incidents, const Incident *open) {
    for (guint i = 0; open->released && i < incidents->len; i++) {
        const Incident *other = incidents->pdata[i];
        for (const Step *step = other->is_dropped || other->kind < INCIDENT_LATE_USE ? NULL : other->released;
             step; step = step->inner)
            if (step->instruction == open->released->instruction) return true;
    }
    return false;
}

static void on_program_end(const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        const Function *destructor = open->member_fault && open->member_fault < MEMBER_SLICED
                                         ? owners_class_destructor_of(open->owning_field)
                                         : NULL;
        const SavedEffect *release =
            destructor ? release_through(destructor->summary, open->owning_field) : NULL;
        if (!release || may_unregister(open, destructor->summary, release) || is_excused(program, open) ||
            is_seen_by_caller(incidents, open))
            continue;
        member_confirm(open, destructor, release);
        drop_repeats(incidents, open);
    }
}

const Subscriber CHECK_MEMBER_INVARIANT = {
    .on_arguments = on_arguments, .on_function_end = on_function_end, .on_program_end = on_program_end};
