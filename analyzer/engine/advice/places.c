// Unlike the engine's names for messages, the text made here has to compile, so it gives up readily.
#include "engine/advice/places.h"

const Function *called_function(const Function *caller, const IrInstruction *call) {
    const Symbol *symbol = call->kind == IR_CALL && !call->is_virtual ? call_symbol(caller, call) : NULL;
    return symbol ? symbol->function : NULL;
}

bool call_may_release(const Function *function, const IrInstruction *call) {
    if (call->kind != IR_CALL) return false;
    const Function *callee = called_function(function, call);
    return callee ? callee->releases : model_has_effect(call_model(function, call), EFFECT_RELEASE);
}

IrId loaded_place(const Function *function, IrId value) {
    return expr_at(function, value)->kind == IR_LOAD ? expr_at(function, value)->left : IR_NONE;
}

bool is_same_place(const Function *function, IrId a, IrId b) {
    if (a == IR_NONE || b == IR_NONE) return false;
    const IrExpr *x = expr_at(function, a), *y = expr_at(function, b);
    if (x->kind != y->kind) return false;
    switch (x->kind) {
    case IR_CONSTANT: return x->value == y->value;
    case IR_VARIABLE:
    case IR_GLOBAL: return x->left == y->left;
    case IR_FIELD: return x->right == y->right && is_same_place(function, x->left, y->left);
    case IR_DECAY:
    case IR_LOAD: return is_same_place(function, x->left, y->left);
    case IR_ELEMENT:
        return is_same_place(function, x->left, y->left) && is_same_place(function, x->right, y->right);
    default: return false;
    }
}

bool is_load_of(const Function *function, IrId value, IrId place) {
    return is_same_place(function, loaded_place(function, value), place);
}

IrId place_variable(const Function *function, IrId place) {
    const IrExpr *expr = expr_at(function, place);
    while (expr->kind == IR_FIELD) expr = expr_at(function, expr->left);
    return expr->kind == IR_VARIABLE ? expr->left : IR_NONE;
}

IrShape place_shape(const Function *function, IrId place) {
    const IrExpr *expr = expr_at(function, place);
    if (expr->kind == IR_FIELD) return function->unit->fields[expr->right]->shape;
    return expr->kind == IR_VARIABLE ? function->ir->variables[expr->left].shape : IR_POINTER;
}

static const IrVariable *loaded_variable(const Function *function, IrId value) {
    IrId place = loaded_place(function, value);
    const IrExpr *expr = place == IR_NONE ? NULL : expr_at(function, place);
    return expr && expr->kind == IR_VARIABLE ? &function->ir->variables[expr->left] : NULL;
}

static bool has_variable_named(const Function *function, const char *name) {
    for (uint32_t i = 0; i < function->ir->variable_count; i++)
        if (!function->ir->variables[i].is_temporary && g_str_equal(function->ir->variables[i].name, name))
            return true;
    return false;
}

static const char *value_text(Arena *arena, const Function *function, IrId value) {
    const IrExpr *expr = expr_at(function, value);
    if (expr->kind == IR_CONSTANT) return arena_printf(arena, "%" G_GINT64_FORMAT, expr->value);
    return expr->kind == IR_LOAD || expr->kind == IR_DECAY ? place_text(arena, function, expr->left) : NULL;
}

const char *member_text(Arena *arena, const Function *function, IrId base, const char *field) {
    const IrExpr *expr = expr_at(function, base);
    if (expr->kind == IR_FIELD && !*function->unit->fields[expr->right]->name)
        return member_text(arena, function, expr->left, field);
    const IrVariable *variable = loaded_variable(function, base);
    if (variable && g_str_equal(variable->name, "this") && !has_variable_named(function, field)) return field;
    bool is_pointer = expr->kind == IR_LOAD && !(variable && variable->is_reference);
    const char *owner = is_pointer ? value_text(arena, function, base) : place_text(arena, function, base);
    return owner && *field ? arena_printf(arena, "%s%s%s", owner, is_pointer ? "->" : ".", field) : NULL;
}

static const char *element_text(Arena *arena, const Function *function, const IrExpr *element) {
    const char *array = value_text(arena, function, element->left);
    const char *index = value_text(arena, function, element->right);
    return array && index ? arena_printf(arena, "%s[%s]", array, index) : NULL;
}

const char *place_text(Arena *arena, const Function *function, IrId place) {
    const IrExpr *expr = expr_at(function, place);
    const IrVariable *variable =
        expr->kind == IR_VARIABLE ? &function->ir->variables[expr->left] : loaded_variable(function, place);
    switch (expr->kind) {
    case IR_VARIABLE:
        return variable && expr->left != IR_RESULT && !variable->is_temporary && *variable->name
                   ? variable->name
                   : NULL;
    case IR_LOAD: return variable && variable->is_reference ? place_text(arena, function, expr->left) : NULL;
    case IR_GLOBAL: return function->unit->symbols[expr->left]->name;
    case IR_FIELD: return member_text(arena, function, expr->left, function->unit->fields[expr->right]->name);
    case IR_ELEMENT: return element_text(arena, function, expr);
    default: return NULL;
    }
}
