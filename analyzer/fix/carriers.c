// A field stands for that of every object.
#include "fix/carriers.h"

#include "engine/advice/places.h"

enum { MAX_CARRIERS = 1000 };

static void add_slot(GArray *carriers, Slot slot) {
    for (guint i = 0; i < carriers->len; i++) {
        const Slot *known = &g_array_index(carriers, Slot, i);
        if (known->field == slot.field && known->global == slot.global && known->function == slot.function &&
            known->variable == slot.variable)
            return;
    }
    bool is_number = slot.function ? slot.function->ir->variables[slot.variable].is_number
                                   : slot.field && slot.field->is_number;
    if (!is_number) g_array_append_val(carriers, slot);
}

static bool has_base(const IrExpr *expr) { return expr->kind >= IR_FIELD && expr->kind <= IR_LOAD; }

// An element or a pointee stands for the variable or field that leads to it.
static void add_place(GArray *carriers, const Function *function, IrId place) {
    if (place == IR_NONE) return;
    Slot slot;
    while (!slot_of_place(function, place, &slot)) {
        if (!has_base(expr_at(function, place))) return;
        place = expr_at(function, place)->left;
    }
    add_slot(carriers, slot);
}

// The struct that a copy is put into may be handed on whole.
static void add_copy(GArray *carriers, const Function *function, IrId place) {
    add_place(carriers, function, place);
    while (has_base(expr_at(function, place))) place = expr_at(function, place)->left;
    add_place(carriers, function, place);
}

// Whether the value is the slot's, or an address of it or in what it points to.
static bool carries(const Slot *slot, const Function *function, IrId value) {
    const IrExpr *expr = expr_at(function, value);
    if (expr->shape == IR_REAL) return false;
    if (slot_is_at(slot, function, value)) return true;
    if (expr->kind == IR_LOAD && expr_at(function, expr->left)->kind == IR_FIELD)
        return slot_is_at(slot, function, expr->left);
    if (expr->kind == IR_BINARY)
        return expr->op < IR_EQUAL &&
               (carries(slot, function, expr->left) || carries(slot, function, expr->right));
    return has_base(expr) && carries(slot, function, expr->left);
}

static void add_parameter(GArray *carriers, const Function *callee, IrId index) {
    if (callee && index < callee->ir->parameter_count)
        add_slot(carriers, (Slot){.function = callee, .variable = IR_FIRST_PARAMETER + index});
}

static void spread_in(GArray *carriers, const Slot *slot, const Function *function) {
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_ASSIGN && carries(slot, function, at->value))
            add_copy(carriers, function, at->target);
        for (IrId i = 0; at->kind == IR_CALL && i < at->argument_count; i++) {
            if (!carries(slot, function, argument_at(function, at, i))) continue;
            add_parameter(carriers, called_function(function, at), i);
            for (const FunctionList *target = call_targets(function, at); target; target = target->next)
                add_parameter(carriers, target->function, i);
            if (at->result_shape >= IR_POINTER) add_place(carriers, function, at->target);
        }
    }
}

static bool unit_mentions(const Unit *unit, const Slot *slot) {
    for (IrId i = 0; slot->field && i < unit->ir->field_count; i++)
        if (unit->fields[i] == slot->field) return true;
    for (IrId i = 0; slot->global && i < unit->ir->symbol_count; i++)
        if (unit->symbols[i] == slot->global) return true;
    return false;
}

static void spread_in_unit(GArray *carriers, const Slot *slot, const Unit *unit) {
    if (!unit_mentions(unit, slot)) return;
    for (IrId i = 0; i < unit->ir->function_count; i++)
        if (unit->functions[i]) spread_in(carriers, slot, unit->functions[i]);
}

// A call gives its buffer as its result, or else through an argument.
static void add_outputs(GArray *carriers, const Step *step) {
    const IrInstruction *at = step->instruction;
    if (at->kind != IR_CALL) return;
    if (at->target != IR_NONE && at->result_shape >= IR_POINTER) {
        add_place(carriers, step->function, at->target);
        return;
    }
    for (IrId i = 0; i < at->argument_count; i++) {
        IrId argument = argument_at(step->function, at, i);
        if (expr_at(step->function, argument)->shape == IR_POINTER)
            add_place(carriers, step->function, argument);
    }
}

GArray *carriers_of(const Program *program, Slot held, const Step *acquired) {
    g_autoptr(GArray) carriers = g_array_new(false, false, sizeof(Slot));
    add_slot(carriers, held);
    for (; acquired; acquired = acquired->inner) add_outputs(carriers, acquired);
    for (guint i = 0; i < carriers->len; i++) {
        if (carriers->len > MAX_CARRIERS) return NULL;
        Slot slot = g_array_index(carriers, Slot, i);
        if (slot.function) spread_in(carriers, &slot, slot.function);
        for (uint32_t k = 0; !slot.function && k < program->unit_count; k++)
            spread_in_unit(carriers, &slot, &program->units[k]);
    }
    return g_steal_pointer(&carriers);
}
