// A graph whose nodes are fields and variables, with an edge for each copy of a pointer or a struct.
#include "engine/link/field_flow.h"

struct FieldFlow {
    GHashTable *edges;   // a Field or an IrVariable -> the nodes that it is copied to
    GHashTable *fields;  // the nodes that are fields
    GHashTable *carried; // a variable that is a struct -> the fields of it that are stored into
    GHashTable
        *takers; // a parameter that may be released, or a result that goes out of sight -> its function
};

static const IrExpr *expr_at(const Function *function, IrId id) { return &function->ir->exprs[id]; }

static GHashTable *new_lists(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static void add_to_list(GHashTable *lists, const void *key, const void *item) {
    GPtrArray *list = g_hash_table_lookup(lists, key);
    if (!list) g_hash_table_insert(lists, (void *)key, list = g_ptr_array_new());
    g_ptr_array_add(list, (void *)item);
}

static void add_edge(FieldFlow *flow, const void *from, const void *to) {
    add_to_list(flow->edges, from, to);
}

// From each field on the way to the value, or else from its variable.
static void add_edges(FieldFlow *flow, const Function *function, IrId value, const void *to) {
    const IrExpr *expr = expr_at(function, value);
    bool has_field = false;
    for (; expr->kind >= IR_FIELD && expr->kind <= IR_LOAD; expr = expr_at(function, expr->left)) {
        if (expr->kind != IR_FIELD) continue;
        if (function->unit->fields[expr->right]->is_number) return;
        add_edge(flow, function->unit->fields[expr->right], to);
        has_field = true;
    }
    if (!has_field && expr->kind == IR_VARIABLE && !function->ir->variables[expr->left].is_number)
        add_edge(flow, &function->ir->variables[expr->left], to);
}

// The field or the variable that an address names, or NULL. A variable stands for its own fields.
static const void *node_at(FieldFlow *flow, const Function *function, IrId address) {
    if (address == IR_NONE) return NULL;
    const IrExpr *expr = expr_at(function, address);
    while (expr->kind >= IR_DECAY && expr->kind <= IR_LOAD) expr = expr_at(function, expr->left);
    if (expr->kind == IR_VARIABLE) return &function->ir->variables[expr->left];
    if (expr->kind != IR_FIELD) return NULL;
    if (expr_at(function, expr->left)->kind == IR_VARIABLE) {
        const IrVariable *whole = &function->ir->variables[expr_at(function, expr->left)->left];
        add_to_list(flow->carried, whole, function->unit->fields[expr->right]);
        return whole;
    }
    g_hash_table_add(flow->fields, function->unit->fields[expr->right]);
    return function->unit->fields[expr->right];
}

static void add_call(FieldFlow *flow, const Function *caller, const IrInstruction *call,
                     const Function *callee) {
    for (IrId i = 0; i < MIN(call->argument_count, callee->ir->parameter_count); i++)
        add_edges(flow, caller, caller->ir->arguments[call->first_argument + i].value,
                  &callee->ir->variables[IR_FIRST_PARAMETER + i]);
    const void *target = node_at(flow, caller, call->target);
    g_hash_table_remove(flow->takers, &callee->ir->variables[IR_RESULT]);
    if (target) add_edge(flow, &callee->ir->variables[IR_RESULT], target);
}

static void add_instruction(FieldFlow *flow, const Function *function, const IrInstruction *at) {
    const void *target = at->kind == IR_ASSIGN ? node_at(flow, function, at->target) : NULL;
    if (target) add_edges(flow, function, at->value, target);
    if (at->kind != IR_CALL) return;
    const Symbol *symbol = call_symbol(function, at);
    if (symbol && symbol->function) add_call(flow, function, at, symbol->function);
    for (const FunctionList *callee = call_targets(function, at); callee; callee = callee->next)
        add_call(flow, function, at, callee->function);
}

static void add_takers(FieldFlow *flow, const Function *function) {
    const IrVariable *variables = function->ir->variables;
    g_hash_table_insert(flow->takers, (void *)&variables[IR_RESULT], (void *)function);
    for (IrId i = 0; function->releases && i < function->ir->parameter_count; i++)
        g_hash_table_insert(flow->takers, (void *)&variables[IR_FIRST_PARAMETER + i], (void *)function);
}

FieldFlow *field_flow_new(const Program *program) {
    FieldFlow *flow = g_new(FieldFlow, 1);
    *flow = (FieldFlow){new_lists(), g_hash_table_new(NULL, NULL), new_lists(), g_hash_table_new(NULL, NULL)};
    EACH_FUNCTION(function, program) add_takers(flow, function);
    EACH_FUNCTION(function, program) EACH_INSTRUCTION(at, function) add_instruction(flow, function, at);
    return flow;
}

void field_flow_free(FieldFlow *flow) {
    g_hash_table_unref(flow->edges);
    g_hash_table_unref(flow->fields);
    g_hash_table_unref(flow->carried);
    g_hash_table_unref(flow->takers);
    g_free(flow);
}

// A field is where the search ends: it holds other pointers too.
static GPtrArray *nodes_reached(const FieldFlow *flow, const Field *field) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *nodes = g_ptr_array_new();
    g_ptr_array_add(nodes, (void *)field);
    for (guint i = 0; i < nodes->len; i++) {
        if (i && g_hash_table_contains(flow->fields, nodes->pdata[i])) continue;
        const GPtrArray *targets = g_hash_table_lookup(flow->edges, nodes->pdata[i]);
        for (guint k = 0; targets && k < targets->len; k++)
            if (g_hash_table_add(seen, targets->pdata[k])) g_ptr_array_add(nodes, targets->pdata[k]);
    }
    g_ptr_array_remove_index(nodes, 0);
    return nodes;
}

// The struct with that field is stored, or gets to code that may release it. Any other is a passing view.
static bool is_taken(const FieldFlow *flow, const GPtrArray *nodes, const Field *carried) {
    for (guint i = 0; i < nodes->len; i++) {
        const void *node = nodes->pdata[i];
        const Function *taker = g_hash_table_lookup(flow->takers, node);
        if (taker &&
            (node == &taker->ir->variables[IR_RESULT] ? ((const IrVariable *)node)->shape == IR_AGGREGATE
                                                      : function_names_field(taker, carried)))
            return true;
        if (g_hash_table_contains(flow->fields, node) && ((const Field *)node)->record == carried->owner)
            return true;
    }
    return false;
}

GPtrArray *field_flow_receivers(const FieldFlow *flow, const Field *field) {
    GPtrArray *receivers = g_ptr_array_new();
    g_autoptr(GPtrArray) nodes = nodes_reached(flow, field);
    for (guint i = 0; i < nodes->len; i++) {
        if (g_hash_table_contains(flow->fields, nodes->pdata[i])) g_ptr_array_add(receivers, nodes->pdata[i]);
        const GPtrArray *carried = g_hash_table_lookup(flow->carried, nodes->pdata[i]);
        for (guint k = 0; carried && k < carried->len; k++)
            if (is_taken(flow, nodes, carried->pdata[k])) g_ptr_array_add(receivers, carried->pdata[k]);
    }
    return receivers;
}
