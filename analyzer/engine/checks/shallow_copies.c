// An object is copied with its pointers, and the destructors of both release them. No caller need be in
// sight. A destructor that asks anything but whether the pointer is null may know which of the two owns it.
#include "engine/checks/checks.h"
#include "engine/checks/members.h"
#include "engine/ownership/owners.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_read.h"
#include "engine/state/sharing.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"

static bool is_untouched(Frame *frame, Term *member) {
    const Term *now = value_single(memory_read(frame, member));
    return now && (now->kind == TERM_INITIAL || now->kind == TERM_CONTENTS) && now->left == member;
}

static bool is_by_unspelt_destructor(const Step *step) {
    while (step && !step->instruction->is_implicit) step = step->inner;
    return step != NULL;
}

static bool is_open(const Frame *frame, MemberFault fault) {
    const Incident *open = frame->outcome->incidents;
    while (open && open->member_fault != fault) open = open->next;
    return open != NULL;
}

// An object behind a bare pointer ends when the code says so, which a store such as `--count` may do.
static bool may_be_taken_out(const Frame *frame, const Term *member) {
    const Term *pointer = member->root;
    return pointer->kind == TERM_INITIAL && pointer->left->kind != TERM_LOCAL &&
           !term_is_field_of_kind(pointer->left, IR_ELEMENTS) && writes_callers_memory(frame);
}

// A variable, an argument or a temporary is a copy of the caller's object, and is destroyed.
static void check_destroyed_copy(Frame *frame, const Track *track) {
    Term *member = track->released && term_is_provided(track->term) ? track->term->left : NULL;
    if (!member || !is_callers_member(member) || track->misuse || !is_untouched(frame, member) ||
        may_be_taken_out(frame, member))
        return;
    const Event *release = frame_last_event(frame, track, EVENT_RELEASED, frame->returned);
    const Term *copy = release ? release->address : NULL;
    if (!copy || copy->root->kind != TERM_LOCAL || copy->kind != TERM_FIELD ||
        copy->entity != member->entity || !is_by_unspelt_destructor(&release->step) ||
        is_open(frame, MEMBER_COPIED))
        return;
    Incident *open = member_open(frame, INCIDENT_SECOND_RELEASE, member, MEMBER_COPIED);
    open->at = open->released = step_keep(frame->results, release->step);
}

// A copy or a move that the class writes itself, and that does nothing to its source or to a count.
static void check_transfer(Frame *frame) {
    const Term *self = term_unary(&frame->terms, TERM_INITIAL, term_local(&frame->terms, IR_FIRST_PARAMETER));
    for (guint i = 0; i < frame->cells->len; i++) {
        const Term *cell = frame->cells->pdata[i];
        if (cell->root != self && cell->root->kind != TERM_LOCAL) return;
    }
    EACH_TRACK(track, frame) {
        if (track->give_ups || track->references) return;
    }
    EACH_TRACK(track, frame) {
        const Term *source = term_is_provided(track->term) ? track->term->left : NULL;
        if (!source || !is_callers_member(source) || source->root == self || source->left != source->root)
            continue;
        const Term *member = term_find(&frame->terms, TERM_FIELD, (Term *)self, NULL, 0, source->entity);
        const Event *store = member && member->cell && value_is(member->cell, track->term)
                                 ? track_store_at(track, member)
                                 : NULL;
        if (store)
            member_open(frame, INCIDENT_SECOND_RELEASE, member, MEMBER_SHARED)->at =
                step_keep(frame->results, store->step);
    }
}

static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    const Function *function = frame->function;
    if (function->ir->only_throws || function->ir->role == IR_DESTRUCTOR || function_is_implicit(function))
        return;
    if (function_copies_object(function)) check_transfer(frame);
    EACH_TRACK(track, frame) check_destroyed_copy(frame, track);
}

// The element that is being added shows which members hold buffers.
static void on_arguments(Frame *frame, const IrInstruction *call) {
    const Term *element = call->builtin == IR_RELOCATE ? value_single(frame->now.arguments[0]) : NULL;
    const Term *capacity = element ? value_single(frame->now.arguments[1]) : NULL;
    if (!capacity || frame->function->ir->only_throws || is_open(frame, MEMBER_RELOCATED)) return;
    for (const Term *member = element->first_child; member; member = member->next_sibling) {
        for (uint32_t i = 0; member->kind == TERM_FIELD && member->cell && i < member->cell->count; i++) {
            if (!track_is_buffer(member->cell->choices[i].term->track)) continue;
            Incident *open = member_open(frame, INCIDENT_SECOND_RELEASE, member, MEMBER_RELOCATED);
            open->name = spell_address(frame, capacity->left);
            open->capacity = capacity->entity;
            open->at = step_keep(frame->results, frame_step(frame, NULL));
            return;
        }
    }
}

// ---- With the whole program known

static bool tests_only(const Summary *summary, Guard guard, uint32_t pointer) {
    if (guard <= GUARD_ALWAYS) return true;
    const GuardNode *node = &summary->guards[guard];
    return node->symbol == pointer && tests_only(summary, node->low, pointer) &&
           tests_only(summary, node->high, pointer);
}

static bool is_reserved(const Program *program, const Field *capacity) {
    EACH_FUNCTION(function, program) EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_ASSIGN && place_field(function, at->target) == capacity) return true;
    }
    return false;
}

// Some function has seen that destructor release too early, which tells the whole story.
static bool is_seen_to_happen(const GPtrArray *incidents, const Incident *open, const Function *destructor) {
    for (guint i = 0; i < incidents->len; i++) {
        const Incident *other = incidents->pdata[i];
        bool is_same_copy = other->member_fault == MEMBER_SHARED && other->function == open->function;
        if (other->is_dropped || other->kind < INCIDENT_LATE_USE || (other->member_fault && !is_same_copy))
            continue;
        if (is_same_copy) return true;
        bool is_of_class = false, is_here = open->member_fault != MEMBER_COPIED;
        for (const Step *step = other->released; step; step = step->inner) {
            is_of_class |= step->function == destructor;
            is_here |= step->instruction == open->at->instruction;
        }
        if (is_of_class && is_here) return true;
    }
    return false;
}

static void on_program_end(const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        const Function *destructor =
            open->member_fault >= MEMBER_COPIED ? owners_class_destructor_of(open->owning_field) : NULL;
        const SavedEffect *release =
            destructor ? release_through(destructor->summary, open->owning_field) : NULL;
        if (release && function_class(destructor) == open->owning_field->owner &&
            !effect_is_counted(release->effect) &&
            tests_only(destructor->summary, release->guard, release->subject) &&
            !(open->capacity && is_reserved(program, open->capacity)) &&
            !is_seen_to_happen(incidents, open, destructor))
            member_confirm(open, destructor, release);
    }
}

const Subscriber CHECK_SHALLOW_COPIES = {
    .on_arguments = on_arguments, .on_function_end = on_function_end, .on_program_end = on_program_end};
