// Matches slots with the IR's places.
#include "fix/slots.h"

#include "engine/advice/places.h"

bool slot_of_place(const Function *function, IrId place, Slot *slot) {
    const IrExpr *expr = expr_at(function, place);
    *slot = (Slot){0};
    if (expr->kind == IR_FIELD) slot->field = function->unit->fields[expr->right];
    if (expr->kind == IR_GLOBAL) slot->global = function->unit->symbols[expr->left];
    if (expr->kind == IR_VARIABLE) *slot = (Slot){.function = function, .variable = expr->left};
    return slot->field || slot->global || slot->function;
}

bool slot_is_at(const Slot *slot, const Function *function, IrId place) {
    Slot other;
    return place != IR_NONE && slot_of_place(function, place, &other) && other.field == slot->field &&
           other.global == slot->global && other.function == slot->function &&
           other.variable == slot->variable;
}

bool slot_holds(const Slot *slot, const Function *function, IrId value) {
    while (expr_at(function, value)->kind == IR_ELEMENT) value = expr_at(function, value)->left;
    return slot_is_at(slot, function, loaded_place(function, value));
}

bool slot_is_cleared_in(const Slot *slot, const Function *function) {
    EACH_INSTRUCTION(at, function) {
        const IrExpr *value = at->kind == IR_ASSIGN ? expr_at(function, at->value) : NULL;
        if (value && value->kind == IR_CONSTANT && !value->value && slot_is_at(slot, function, at->target))
            return true;
    }
    return false;
}

bool is_parameter(const Function *function, IrId variable) {
    return variable >= IR_FIRST_PARAMETER && variable < IR_FIRST_PARAMETER + function->ir->parameter_count;
}
