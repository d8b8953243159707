// The owner table blames a destructor for a field that it leaves out. That is withdrawn, and the buffer is
// listed, where other code gets the pointer and releases what it gets.
#include "engine/checks/checks.h"
#include "engine/checks/withdraw.h"
#include "engine/link/field_flow.h"
#include "engine/ownership/flags.h"
#include "engine/ownership/owners.h"
#include "engine/state/lifetime.h"

// The destructor of another struct that is given the field's pointer, and releases it. One that goes by an
// ownership flag may only have borrowed it.
static const Function *adopter_of(const FieldFlow *flow, const Field *field) {
    g_autoptr(GPtrArray) receivers = field_flow_receivers(flow, field);
    for (guint i = 0; i < receivers->len; i++) {
        const Field *other = receivers->pdata[i];
        const FieldRelease *release = owners_any_release(other);
        if (release && release->summary && release->function->outcome->is_destructor &&
            other->owner != field->owner && other->record == field->record && !field_is_storage(other) &&
            !field_has_ownership_flag(other) && !release_needs_low_level(release))
            return release->function;
    }
    return NULL;
}

// Some code gives back the storage of a struct of the field's type.
static bool is_container(const Program *program, const Field *field) {
    if (field->shape != IR_AGGREGATE) return false;
    EACH_FUNCTION(function, program) {
        for (const FieldRelease *release = function->outcome ? function->outcome->releases : NULL; release;
             release = release->next)
            if (field_is_storage(release->field) && release->field->owner == field->record) return true;
    }
    return false;
}

// A function that empties another container of the same struct, into which no code puts a new object. That
// one is filled from its siblings, as a sorted order is from a set of nodes.
static const Function *releaser_of_sibling(const Program *program, const Field *field) {
    if (!is_container(program, field)) return NULL;
    EACH_FUNCTION(function, program) {
        for (const FieldRelease *release = function->outcome ? function->outcome->releases : NULL; release;
             release = release->next) {
            const Field *other = release->field;
            if (other != field && other->owner == field->owner && release == owners_any_release(other) &&
                !other->row->fillers && is_container(program, other))
                return function;
        }
    }
    return NULL;
}

// Another holder of a counted object has a reference of its own.
static bool holds_references(const Incident *open) {
    const Record *record = open->owning_field->record;
    return open->buffers[0].family->is_counted || (record && record->is_counted);
}

static bool fills_on_the_way(const Incident *open, const Field *field) {
    for (const Step *step = open->buffers[0].acquired; step && field->row; step = step->inner)
        if (function_list_has(field->row->fillers, step->function)) return true;
    return false;
}

// It takes a pointer of no type, and releases the buffer's own field through that.
static bool releases_untyped(const Function *function, const Incident *open) {
    const Summary *summary = function->summary;
    for (uint32_t i = 0; summary && i < summary->effect_count; i++) {
        const SavedEffect *effect = &summary->effects[i];
        if (effect->kind != SAVED_RELEASE || effect_is_quiet(effect->effect)) continue;
        const SavedTerm *anchor = summary_anchor(summary, effect->subject);
        const SavedTerm *address = &summary->terms[summary->terms[effect->subject].left];
        if (anchor->kind == TERM_LOCAL && function->ir->variables[anchor->number].record == IR_NONE &&
            address->kind == TERM_FIELD && fills_on_the_way(open, address->entity))
            return true;
    }
    return false;
}

// A callback, or an entry point, that destroys such an object. Its callers are out of sight.
static const Function *untyped_destructor_of(const Program *program, const Incident *open) {
    EACH_FUNCTION(function, program) {
        if ((function->is_handed_out || !function->is_called) && releases_untyped(function, open))
            return function;
    }
    return NULL;
}

static bool is_passed(const Function *caller, const IrInstruction *call, const Field *field) {
    for (IrId i = 0; i < call->argument_count; i++) {
        const IrExpr *value = &caller->ir->exprs[caller->ir->arguments[call->first_argument + i].value];
        if (value->kind == IR_LOAD && place_field(caller, value->left) == field) return true;
    }
    return false;
}

static bool has_target_beside(const FunctionList *targets, const Function *function) {
    while (targets && !unit_has_function(function->unit, targets->function)) targets = targets->next;
    return targets != NULL;
}

// The destructor passes the field through a function pointer, and all the targets in sight are other files'.
static bool goes_to_other_backend(const Incident *open) {
    const Function *destructor = open->destructor.function;
    EACH_INSTRUCTION(call, destructor) {
        if (call->kind == IR_CALL && !call_symbol(destructor, call) &&
            is_passed(destructor, call, open->owning_field) &&
            !has_target_beside(call_targets(destructor, call), step_innermost(open->stored)->function))
            return true;
    }
    return false;
}

static void check_untyped(const Program *program, Incident *open) {
    const Function *callback = untyped_destructor_of(program, open);
    if (callback)
        incident_withdraw(program, open, REASON_OTHER_OWNER, callback);
    else if (goes_to_other_backend(open))
        incident_withdraw(program, open, REASON_UNKNOWN_TARGET, NULL);
}

static void on_program_end(const Program *program, const GPtrArray *incidents) {
    g_autoptr(FieldFlow) flow = NULL;
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->is_dropped || open->kind != INCIDENT_OMITTED) continue;
        const Field *field = open->owning_field;
        if (open->is_from_table && !open->released && !holds_references(open)) {
            if (!flow) flow = field_flow_new(program);
            const Function *adopter = adopter_of(flow, field);
            if (!adopter) adopter = releaser_of_sibling(program, field);
            if (adopter) incident_withdraw(program, open, REASON_OTHER_OWNER, adopter);
        }
        if (!open->is_dropped && open->is_sub_object && !field->record && field->shape == IR_POINTER)
            check_untyped(program, open);
    }
}

const Subscriber CHECK_OTHER_OWNERS = {.on_program_end = on_program_end};
