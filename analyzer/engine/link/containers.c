// Finds each array that a function indexes by a length which it also increments, and each place from which it
// walks along a list.
#include "engine/link/containers.h"

Place *place_at(const Function *function, IrId address) {
    const IrExpr *expr = &function->ir->exprs[address];
    if (expr->kind == IR_FIELD) return &function->unit->fields[expr->right]->place;
    return expr->kind == IR_GLOBAL ? &function->unit->symbols[expr->left]->place : NULL;
}

static const Place *loaded_from(const Function *function, IrId value) {
    const IrExpr *expr = &function->ir->exprs[value];
    return expr->kind == IR_LOAD ? place_at(function, expr->left) : NULL;
}

// The place that the instruction adds one to, or NULL.
static const Place *incremented_by(const Function *function, const IrInstruction *at) {
    const IrExpr *exprs = function->ir->exprs, *sum = at->kind == IR_ASSIGN ? &exprs[at->value] : NULL;
    if (!sum || sum->kind != IR_BINARY || sum->op != IR_ADD) return NULL;
    const Place *place = place_at(function, at->target);
    bool adds_one = exprs[sum->right].kind == IR_CONSTANT && exprs[sum->right].value == 1;
    return adds_one && loaded_from(function, sum->left) == place ? place : NULL;
}

// The length itself, one less, or a variable that was set to it.
static bool is_index_by(const Function *function, IrId index, const Place *length) {
    const IrExpr *exprs = function->ir->exprs, *expr = &exprs[index];
    if (expr->kind == IR_BINARY && expr->op == IR_SUBTRACT && exprs[expr->right].kind == IR_CONSTANT)
        return loaded_from(function, expr->left) == length;
    if (expr->kind != IR_LOAD || exprs[expr->left].kind != IR_VARIABLE)
        return loaded_from(function, index) == length;
    EACH_INSTRUCTION(at, function) {
        const IrExpr *target = at->kind == IR_ASSIGN ? &exprs[at->target] : NULL;
        if (target && target->kind == IR_VARIABLE && target->left == exprs[expr->left].left)
            return loaded_from(function, at->value) == length ||
                   (exprs[at->value].kind == IR_LOAD && exprs[at->value].left < expr->left &&
                    is_index_by(function, at->value, length));
    }
    return false;
}

static Container *new_container(Program *program, const Unit *unit, const IrExpr *length,
                                const IrExpr *array) {
    Container *container = ARENA_NEW(program->arena, Container);
    if (length->kind == IR_FIELD) {
        Field *field = container->length = unit->fields[length->right];
        container->contents = (Field){.key = arena_printf(program->arena, "contents:%s", field->key),
                                      .name = unit->fields[array->right]->name,
                                      .owner = field->owner};
    } else {
        Symbol *global = container->global_length = unit->symbols[length->left];
        container->contents = (Field){.key = arena_printf(program->arena, "contents:%s", global->key),
                                      .name = unit->symbols[array->left]->name};
    }
    container->contents.shape = IR_POINTER;
    container->contents.is_contents = true;
    g_ptr_array_add(program->containers, container);
    return container;
}

static bool are_siblings(const Unit *unit, const IrExpr *length, const IrExpr *array) {
    if (length->kind != array->kind) return false;
    return length->kind == IR_GLOBAL ||
           (unit->fields[length->right]->owner == unit->fields[array->right]->owner &&
            !unit->fields[array->right]->leads_to_reals && !field_is_storage(unit->fields[array->right]));
}

static void find_arrays(Program *program, const Function *function, IrId length_at) {
    const IrExpr *exprs = function->ir->exprs;
    Place *length = place_at(function, length_at);
    for (const IrExpr *element = exprs; element < exprs + function->ir->expr_count; element++) {
        if (element->kind != IR_ELEMENT) continue;
        const IrExpr *base = &exprs[element->left];
        Place *array =
            base->kind == IR_LOAD || base->kind == IR_DECAY ? place_at(function, base->left) : NULL;
        if (!array || array->container ||
            !are_siblings(function->unit, &exprs[length_at], &exprs[base->left]) ||
            !is_index_by(function, element->right, length))
            continue;
        if (!length->container)
            length->container = new_container(program, function->unit, &exprs[length_at], &exprs[base->left]);
        length->is_length = true;
        array->container = length->container;
    }
}

// ---- Lists

static const Record *variable_record(const Function *function, IrId address) {
    const IrExpr *expr = &function->ir->exprs[address];
    IrId record = expr->kind == IR_VARIABLE ? function->ir->variables[expr->left].record : IR_NONE;
    return record == IR_NONE ? NULL : function->unit->records[record];
}

static bool is_link(const Field *field) {
    return field->shape == IR_POINTER && field->record && field->record == field->owner;
}

// The field by which the instruction steps along a list: `node = node->next`, `link = &(*link)->next` or
// `list->head = node->next`.
static const Field *step_in(const Function *function, const IrInstruction *at) {
    const IrExpr *exprs = function->ir->exprs, *value = at->kind == IR_ASSIGN ? &exprs[at->value] : NULL;
    if (value && value->kind == IR_LOAD) value = &exprs[value->left];
    if (!value || value->kind != IR_FIELD || !is_link(function->unit->fields[value->right])) return NULL;
    const IrExpr *from = &exprs[value->left];
    while (from->kind == IR_LOAD) from = &exprs[from->left];
    bool is_own_next = from->kind == IR_VARIABLE && exprs[at->target].kind == IR_VARIABLE &&
                       from->left == exprs[at->target].left;
    bool is_from_node = from->kind == IR_VARIABLE && from->left > function->ir->parameter_count &&
                        variable_record(function, at->target);
    const Field *in_struct = place_field(function, at->target);
    const Place *head = in_struct ? &in_struct->place : place_at(function, at->target);
    bool is_unlinking =
        head && head != &function->unit->fields[value->right]->place && exprs[at->value].kind == IR_LOAD;
    return is_own_next || is_from_node || is_unlinking ? function->unit->fields[value->right] : NULL;
}

static void find_heads(Program *program, const Function *function, const Field *link) {
    const IrExpr *exprs = function->ir->exprs;
    for (IrId id = 0; id < function->ir->expr_count; id++) {
        Place *head = place_at(function, id);
        const Field *field = exprs[id].kind == IR_FIELD ? function->unit->fields[exprs[id].right] : NULL;
        IrId record = head && !field ? function->unit->ir->symbols[exprs[id].left].record : IR_NONE;
        bool leads_to_node =
            field ? field->record == link->owner && (field->shape == IR_POINTER || field->is_array)
                  : record != IR_NONE && function->unit->records[record] == link->owner;
        if (!head || !leads_to_node || head->container || head->is_link) continue;
        Container *container = new_container(program, function->unit, &exprs[id], &exprs[id]);
        container->node = link->owner;
        head->container = container;
    }
}

void containers_find(Program *program) {
    EACH_FUNCTION(function, program) EACH_INSTRUCTION(at, function) {
        if (incremented_by(function, at)) find_arrays(program, function, at->target);
        if (step_in(function, at)) ((Field *)step_in(function, at))->place.is_link = true;
    }
    EACH_FUNCTION(function, program) EACH_INSTRUCTION(at, function) {
        if (step_in(function, at)) find_heads(program, function, step_in(function, at));
    }
}
