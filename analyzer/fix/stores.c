// A value is fresh if it comes straight from an acquisition, through any wrappers and variables that pass it
// to one place only. Whatever cannot be shown to be fresh or null is foreign.
#include "fix/stores.h"

#include "fix/places.h"

// Of calls and variables that a value is traced through. It also ends recursion.
enum { MAX_DEPTH = 12 };

static Store stores_within(const Slot *slot, const Function *function, unsigned depth);

bool slot_of_place(const Function *function, IrId place, Slot *slot) {
    const IrExpr *expr = expr_at(function, place);
    *slot = (Slot){0};
    if (expr->kind == IR_FIELD) slot->field = function->unit->fields[expr->right];
    if (expr->kind == IR_GLOBAL) slot->global = function->unit->symbols[expr->left];
    if (expr->kind == IR_VARIABLE) *slot = (Slot){.function = function, .variable = expr->left};
    return slot->field || slot->global || slot->function;
}

bool slot_is_at(const Slot *slot, const Function *function, IrId place) {
    if (place != IR_NONE && slot->is_pointee) place = loaded_place(function, place);
    Slot other;
    return place != IR_NONE && slot_of_place(function, place, &other) && other.field == slot->field &&
           other.global == slot->global && other.function == slot->function &&
           other.variable == slot->variable;
}

bool slot_holds(const Slot *slot, const Function *function, IrId value) {
    while (expr_at(function, value)->kind == IR_ELEMENT) value = expr_at(function, value)->left;
    return slot_is_at(slot, function, loaded_place(function, value));
}

bool copies_slot(const Slot *slot, const Function *function, const IrInstruction *instruction) {
    return instruction->kind == IR_ASSIGN && slot_holds(slot, function, instruction->value);
}

static bool has_one_destination(const Slot *slot, const Function *function) {
    IrId first = IR_NONE;
    EACH_INSTRUCTION(instruction, function) {
        if (!copies_slot(slot, function, instruction)) continue;
        if (first != IR_NONE && !is_same_place(function, first, instruction->target)) return false;
        first = instruction->target;
    }
    return true;
}

bool is_parameter(const Function *function, IrId variable) {
    return variable >= IR_FIRST_PARAMETER && variable < IR_FIRST_PARAMETER + function->ir->parameter_count;
}

static Store store_of_value(const Function *function, IrId value, unsigned depth) {
    const IrExpr *expr = expr_at(function, value);
    if (expr->kind == IR_CONSTANT) return expr->value ? STORE_FOREIGN : STORE_NULL;
    Slot source;
    if (expr->kind != IR_LOAD || !slot_of_place(function, expr->left, &source) || !source.function ||
        is_parameter(function, source.variable) || !has_one_destination(&source, function))
        return STORE_FOREIGN;
    Store store = stores_within(&source, function, depth + 1);
    // A struct is filled member by member, which are not stores into the variable itself.
    if (expr->shape == IR_AGGREGATE && store != STORE_FOREIGN) return STORE_FRESH;
    return store == STORE_NONE ? STORE_FOREIGN : store;
}

static bool acquires_into(const Model *model, const IrInstruction *call, int argument) {
    for (uint32_t i = 0; model && i < model->effect_count; i++) {
        ModelPlace place = model->effects[i].place;
        int index = place.argument > MODEL_LAST ? place.argument
                                                : model_place_index(place, (int)call->argument_count);
        if (model->effects[i].kind == EFFECT_ACQUIRE && index == argument && !place.field &&
            place.is_pointee == (argument != MODEL_RESULT))
            return true;
    }
    return false;
}

static Store store_of_result(const Function *caller, const IrInstruction *call, unsigned depth) {
    if (acquires_into(call_model(caller, call), call, MODEL_RESULT)) return STORE_FRESH;
    const Function *callee = called_function(caller, call);
    if (!callee) return STORE_FOREIGN;
    Store store = stores_within(&(Slot){.function = callee, .variable = IR_RESULT}, callee, depth + 1);
    if (call->result_shape == IR_AGGREGATE && store != STORE_FOREIGN) return STORE_FRESH;
    return store == STORE_NONE ? STORE_FOREIGN : store;
}

bool returns_fresh(const Function *caller, const IrInstruction *call) {
    return store_of_result(caller, call, 0) == STORE_FRESH;
}

// For a call that is given the slot's address.
static Store store_through(const Function *caller, const IrInstruction *call, IrId index, unsigned depth) {
    const Model *model = call_model(caller, call);
    if (acquires_into(model, call, (int)index)) return STORE_FRESH;
    if (caller->ir->arguments[call->first_argument + index].is_read_only || (model && model->only_prints))
        return STORE_NONE;
    const Function *callee = called_function(caller, call);
    if (!callee || index >= callee->ir->parameter_count) return STORE_FOREIGN;
    Slot pointee = {.function = callee, .variable = IR_FIRST_PARAMETER + index, .is_pointee = true};
    return stores_within(&pointee, callee, depth + 1);
}

static Store store_at(const Slot *slot, const Function *function, const IrInstruction *at, unsigned depth) {
    if (at->kind == IR_END_LIFE || at->kind == IR_LAUNCH) return STORE_NONE;
    if (at->kind == IR_ASSIGN) {
        if (slot_is_at(slot, function, at->value)) return STORE_FOREIGN; // its address gets away
        return slot_is_at(slot, function, at->target) ? store_of_value(function, at->value, depth)
                                                      : STORE_NONE;
    }
    Store store = at->kind == IR_CALL && slot_is_at(slot, function, at->target)
                      ? store_of_result(function, at, depth)
                      : STORE_NONE;
    for (IrId i = 0; i < at->argument_count; i++) {
        if (!slot_is_at(slot, function, argument_at(function, at, i))) continue;
        Store through = at->kind == IR_CALL ? store_through(function, at, i, depth) : STORE_FOREIGN;
        store = MAX(store, through);
    }
    return store;
}

static Store stores_within(const Slot *slot, const Function *function, unsigned depth) {
    if (depth > MAX_DEPTH) return STORE_FOREIGN;
    Store highest = STORE_NONE;
    EACH_INSTRUCTION(instruction, function) {
        Store store = store_at(slot, function, instruction, depth);
        if (store == STORE_FOREIGN) return store;
        highest = MAX(highest, store);
    }
    return highest;
}

Store store_by(const Slot *slot, const Function *function, const IrInstruction *instruction) {
    return store_at(slot, function, instruction, 0);
}

Store stores_in(const Slot *slot, const Function *function) { return stores_within(slot, function, 0); }

PathStep step_for_store(const Slot *slot, const Function *function, const IrInstruction *instruction) {
    if (store_by(slot, function, instruction) == STORE_NONE) return PATH_GOES_ON;
    return slot_is_at(slot, function, instruction->target) ? PATH_ENDS : PATH_ENDS_ON_SUCCESS;
}
