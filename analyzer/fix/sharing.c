// Objects of one type are not told apart, so one doubtful use of a field speaks against all of them.
#include "fix/sharing.h"

#include "engine/ownership/owners.h"
#include "fix/places.h"

enum { MAX_KEPT_PARAMETERS = 64, MAX_WRAPPERS = 6 };

static bool is_released_field(const Function *function, IrId place) {
    const Field *field = place_field(function, place);
    return field && field->row && field->row->releases;
}

// A copy in a variable, or in a local struct's field that nothing releases, is taken to be a passing view.
static bool is_lasting(const Function *function, IrId place) {
    return place_variable(function, place) == IR_NONE || is_released_field(function, place);
}

// Whether a place is a part of the struct that the slot points to.
static bool is_inside(const Slot *slot, const Function *function, IrId place) {
    if (place == IR_NONE) return false;
    const IrExpr *expr = expr_at(function, place);
    for (; expr->kind >= IR_FIELD && expr->kind <= IR_LOAD; expr = expr_at(function, expr->left))
        if (expr->kind == IR_FIELD && slot_holds(slot, function, expr->left)) return true;
    return false;
}

// As in `l.output = l.inner->output`, after which destroying both structs would release one buffer twice.
static bool shares_a_part(const Slot *slot, const Function *function, const IrInstruction *at) {
    if (at->kind != IR_ASSIGN || !is_released_field(function, at->target)) return false;
    IrId source = loaded_place(function, at->value);
    return is_inside(slot, function, source) ||
           (is_inside(slot, function, at->target) && source != IR_NONE && place_field(function, source));
}

static Location find_sharing_in(const Slot *slot, const Function *function) {
    EACH_INSTRUCTION(instruction, function) {
        bool is_lent = !slot->function && copies_slot(slot, function, instruction) &&
                       is_lasting(function, instruction->target);
        if (is_lent || shares_a_part(slot, function, instruction) ||
            store_by(slot, function, instruction) == STORE_FOREIGN)
            return ir_location(function->unit->ir, instruction->span);
    }
    return (Location){0};
}

Location find_sharing(const Program *program, const Slot *slot) {
    if (slot->function && is_parameter(slot->function, slot->variable))
        return ir_location(slot->function->unit->ir, slot->function->ir->span);
    if (slot->function) return find_sharing_in(slot, slot->function);
    EACH_FUNCTION(function, program) {
        Location found = find_sharing_in(slot, function);
        if (found.line) return found;
    }
    return (Location){0};
}

Location find_borrowed_part(const Step *acquired) {
    for (const Step *step = acquired ? acquired->inner : NULL; step; step = step->inner)
        EACH_INSTRUCTION(at, step->function) {
            if (at->kind != IR_ASSIGN || !is_released_field(step->function, at->target)) continue;
            Slot part = {.field = place_field(step->function, at->target)};
            if (store_by(&part, step->function, at) == STORE_FOREIGN)
                return ir_location(step->function->unit->ir, at->span);
        }
    return (Location){0};
}

static bool may_keep(const Function *caller, const IrInstruction *call, IrId index) {
    const Function *callee = called_function(caller, call);
    const Model *model = call_model(caller, call);
    const Symbol *symbol = call_symbol(caller, call);
    if (model) return model_has_effect(model, EFFECT_TAKE);
    if (callee && callee->summary && index < MAX_KEPT_PARAMETERS)
        return callee->summary->kept_parameters >> index & 1;
    if (caller->ir->arguments[call->first_argument + index].is_read_only) return false;
    return !symbol || !(symbol->is_system || symbol->borrowed & argument_bit((int)index));
}

bool hands_on(const Slot *slot, const Function *function, const IrInstruction *instruction) {
    if (copies_slot(slot, function, instruction))
        return expr_at(function, instruction->target)->kind != IR_VARIABLE;
    for (IrId i = 0; instruction->kind == IR_CALL && i < instruction->argument_count; i++)
        if (slot_holds(slot, function, argument_at(function, instruction, i)) &&
            may_keep(function, instruction, i))
            return true;
    return false;
}

// ---- Pointers that outlive their release

static bool releases_argument(const Model *model, IrId index) {
    for (uint32_t i = 0; model && i < model->effect_count; i++)
        if (model->effects[i].kind == EFFECT_RELEASE && model->effects[i].place.argument == (int)index)
            return true;
    return false;
}

static bool may_release(const Slot *slot, const Function *function, const IrInstruction *call,
                        unsigned depth) {
    for (IrId i = 0; call->kind == IR_CALL && i < call->argument_count; i++) {
        if (!slot_holds(slot, function, argument_at(function, call, i))) continue;
        if (releases_argument(call_model(function, call), i)) return true;
        const Function *callee = called_function(function, call);
        if (!callee || !callee->releases || i >= callee->ir->parameter_count) continue;
        if (depth == MAX_WRAPPERS) return true;
        Slot parameter = {.function = callee, .variable = IR_FIRST_PARAMETER + i};
        EACH_INSTRUCTION(inner, callee) {
            if (may_release(&parameter, callee, inner, depth + 1)) return true;
        }
    }
    return false;
}

bool releases_slot(const Slot *slot, const Function *function, const IrInstruction *instruction) {
    return may_release(slot, function, instruction, 0);
}

// A constructor that gives up releases the struct too, and then nothing can read the pointer.
static PathStep step_while_stale(const Function *function, const IrInstruction *at, void *context) {
    const Slot *slot = context;
    IrId shell = at->argument_count ? loaded_place(function, argument_at(function, at, 0)) : IR_NONE;
    Slot owner;
    if (shell != IR_NONE && record_at(function, shell) == slot->field->owner &&
        slot_of_place(function, shell, &owner) && may_release(&owner, function, at, 0))
        return PATH_ENDS;
    return step_for_store(slot, function, at);
}

static bool at_any_return(G_GNUC_UNUSED const Function *function, G_GNUC_UNUSED const IrBlock *block,
                          G_GNUC_UNUSED void *context) {
    return true;
}

Location find_stale_release(const Program *program, const Field *field) {
    Slot slot = {.field = field};
    EACH_FUNCTION(function, program) {
        EACH_INSTRUCTION(at, function) {
            if (may_release(&slot, function, at, 0) &&
                path_exists(function, at, &(PathQuery){step_while_stale, at_any_return, &slot}))
                return ir_location(function->unit->ir, at->span);
        }
    }
    return (Location){0};
}
