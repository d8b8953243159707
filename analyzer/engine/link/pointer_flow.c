// Spreads a pointer both ways along copies, to a fixed point.
#include "engine/link/pointer_flow.h"

static const IrExpr *expr_at(const PointerFlow *flow, IrId id) { return &flow->function->ir->exprs[id]; }

void pointer_flow_init(PointerFlow *flow, const Function *function) {
    uint32_t count = function->ir->variable_count;
    *flow = (PointerFlow){function, g_new0(bool, count), g_new0(bool, count), g_hash_table_new(NULL, NULL)};
}

void pointer_flow_clear(PointerFlow *flow) {
    g_free(flow->variables);
    g_free(flow->pointees);
    g_hash_table_unref(flow->meetings);
}

static bool is_parameter(const PointerFlow *flow, const IrExpr *expr) {
    const IrExpr *variable = expr->kind == IR_LOAD ? expr_at(flow, expr->left) : NULL;
    return variable && variable->kind == IR_VARIABLE && variable->left != IR_RESULT &&
           variable->left <= flow->function->ir->parameter_count;
}

// The variable that the address is reached from; the result's for a global.
static IrId base_variable(const PointerFlow *flow, IrId address) {
    const IrExpr *expr = expr_at(flow, address);
    while (expr->kind >= IR_FIELD && expr->kind <= IR_LOAD) expr = expr_at(flow, expr->left);
    return expr->kind == IR_VARIABLE ? expr->left : IR_RESULT;
}

// The address that a local reference is bound to, as in `auto &bin = bins[size]`; or IR_NONE.
static IrId referent_of(const PointerFlow *flow, IrId variable) {
    if (!flow->function->ir->variables[variable].is_reference) return IR_NONE;
    EACH_INSTRUCTION(at, flow->function) {
        const IrExpr *target = at->kind == IR_ASSIGN ? expr_at(flow, at->target) : NULL;
        if (target && target->kind == IR_VARIABLE && target->left == variable)
            return base_variable(flow, at->value) < variable ? at->value : IR_NONE;
    }
    return IR_NONE;
}

// The field or the global that the address names, if there are many such places: it is an element, or a field
// of a struct that is neither a parameter's nor a global.
static const void *collection_at(const PointerFlow *flow, IrId address, bool is_many) {
    const IrExpr *expr = expr_at(flow, address);
    for (; expr->kind >= IR_DECAY && expr->kind <= IR_LOAD; expr = expr_at(flow, expr->left))
        is_many |= expr->kind == IR_ELEMENT;
    const Unit *unit = flow->function->unit;
    if (expr->kind == IR_GLOBAL) return is_many ? unit->symbols[expr->left] : NULL;
    IrId referent = expr->kind == IR_VARIABLE && is_many ? referent_of(flow, expr->left) : IR_NONE;
    if (referent != IR_NONE) return collection_at(flow, referent, true);
    if (expr->kind != IR_FIELD) return NULL;
    if (field_is_storage(unit->fields[expr->right])) return collection_at(flow, expr->left, true);
    const IrExpr *base = expr_at(flow, expr->left);
    bool is_own = is_parameter(flow, base) || base->kind == IR_GLOBAL || base->kind == IR_FIELD;
    return is_many || !is_own ? unit->fields[expr->right] : NULL;
}

static unsigned meetings_at(const PointerFlow *flow, const void *place) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(flow->meetings, place));
}

static void meet(PointerFlow *flow, const void *place, Meeting meeting) {
    if (place)
        g_hash_table_insert(flow->meetings, (void *)place,
                            GUINT_TO_POINTER(meetings_at(flow, place) | meeting));
}

void pointer_flow_add(PointerFlow *flow, IrId address, Meeting meeting) {
    const IrExpr *expr = expr_at(flow, address);
    if (expr->kind == IR_VARIABLE)
        flow->variables[expr->left] = true;
    else if (is_parameter(flow, expr))
        flow->pointees[expr_at(flow, expr->left)->left] = true;
    else
        meet(flow, collection_at(flow, address, false), meeting);
}

static bool holds(const PointerFlow *flow, IrId address) {
    const IrExpr *expr = expr_at(flow, address);
    if (expr->kind == IR_VARIABLE) return flow->variables[expr->left];
    if (is_parameter(flow, expr)) return flow->pointees[expr_at(flow, expr->left)->left];
    return meetings_at(flow, collection_at(flow, address, false)) & (MEETS_BY_LOAD | MEETS_BY_STORE);
}

bool pointer_flow_has(const PointerFlow *flow, IrId value) {
    return expr_at(flow, value)->kind == IR_LOAD && holds(flow, expr_at(flow, value)->left);
}

static void spread_by_copy(PointerFlow *flow, const IrInstruction *copy) {
    const IrExpr *value = expr_at(flow, copy->value);
    if (value->kind != IR_LOAD || value->shape == IR_AGGREGATE) return;
    if (holds(flow, value->left)) pointer_flow_add(flow, copy->target, MEETS_BY_STORE);
    if (holds(flow, copy->target)) pointer_flow_add(flow, value->left, MEETS_BY_LOAD);
}

// A method takes its key by reference, and its container first.
static void spread_by_lookup(PointerFlow *flow, const IrInstruction *call) {
    const Symbol *callee = call_symbol(flow->function, call);
    const IrArgument *arguments = flow->function->ir->arguments + call->first_argument;
    if (!callee || !callee->is_system || callee->function || call->argument_count < 2) return;
    IrExprKind receiver = expr_at(flow, arguments[0].value)->kind;
    for (IrId i = 1; (receiver == IR_FIELD || receiver == IR_GLOBAL) && i < call->argument_count; i++)
        if (pointer_flow_has(flow, arguments[i].value) || holds(flow, arguments[i].value))
            meet(flow, collection_at(flow, arguments[0].value, true), MEETS_BY_LOOKUP);
}

static void note_comparisons(PointerFlow *flow) {
    const IrFunction *ir = flow->function->ir;
    for (const IrExpr *expr = ir->exprs; expr < ir->exprs + ir->expr_count; expr++) {
        if (expr->kind == IR_ELEMENT && pointer_flow_has(flow, expr->right))
            meet(flow, collection_at(flow, expr->left, true), MEETS_BY_LOOKUP);
        if (expr->kind != IR_BINARY || (expr->op != IR_EQUAL && expr->op != IR_NOT_EQUAL)) continue;
        IrId other = pointer_flow_has(flow, expr->left)    ? expr->right
                     : pointer_flow_has(flow, expr->right) ? expr->left
                                                           : IR_NONE;
        if (other != IR_NONE && expr_at(flow, other)->kind == IR_LOAD)
            meet(flow, collection_at(flow, expr_at(flow, other)->left, false), MEETS_BY_COMPARISON);
    }
}

enum { PASSES = 4 };

// It grows with every place that the pointer comes to, and with every new way in which it meets one.
static size_t extent_of(const PointerFlow *flow) {
    size_t extent = 0;
    for (IrId i = 0; i < flow->function->ir->variable_count; i++)
        extent += flow->variables[i] + flow->pointees[i];
    GHashTableIter places;
    g_hash_table_iter_init(&places, flow->meetings);
    for (void *meetings; g_hash_table_iter_next(&places, NULL, &meetings);)
        extent += GPOINTER_TO_UINT(meetings);
    return extent;
}

void pointer_flow_spread(PointerFlow *flow) {
    for (size_t pass = 0, extent = 0; pass < PASSES && extent != extent_of(flow); pass++) {
        extent = extent_of(flow);
        EACH_INSTRUCTION(at, flow->function) {
            if (at->kind == IR_ASSIGN) spread_by_copy(flow, at);
            if (at->kind == IR_CALL) spread_by_lookup(flow, at);
        }
    }
    note_comparisons(flow);
}
