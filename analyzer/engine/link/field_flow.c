// A graph whose nodes are fields and variables, with an edge for each copy of a pointer or a struct.
#include "engine/link/field_flow.h"

struct FieldFlow {
    GHashTable *edges;  // a Field or an IrVariable -> the nodes that it is copied to
    GHashTable *fields; // the nodes that are fields
};

static const IrExpr *expr_at(const Function *function, IrId id) { return &function->ir->exprs[id]; }

static void add_edge(FieldFlow *flow, const void *from, const void *to) {
    GPtrArray *targets = g_hash_table_lookup(flow->edges, from);
    if (!targets) g_hash_table_insert(flow->edges, (void *)from, targets = g_ptr_array_new());
    g_ptr_array_add(targets, (void *)to);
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

// The field or the variable that an address names, or NULL.
static const void *node_at(FieldFlow *flow, const Function *function, IrId address) {
    if (address == IR_NONE) return NULL;
    const IrExpr *expr = expr_at(function, address);
    while (expr->kind >= IR_DECAY && expr->kind <= IR_LOAD) expr = expr_at(function, expr->left);
    if (expr->kind == IR_VARIABLE) return &function->ir->variables[expr->left];
    if (expr->kind != IR_FIELD) return NULL;
    g_hash_table_add(flow->fields, function->unit->fields[expr->right]);
    return function->unit->fields[expr->right];
}

static void add_call(FieldFlow *flow, const Function *caller, const IrInstruction *call,
                     const Function *callee) {
    for (IrId i = 0; i < MIN(call->argument_count, callee->ir->parameter_count); i++)
        add_edges(flow, caller, caller->ir->arguments[call->first_argument + i].value,
                  &callee->ir->variables[IR_FIRST_PARAMETER + i]);
    const void *target = node_at(flow, caller, call->target);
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

FieldFlow *field_flow_new(const Program *program) {
    FieldFlow *flow = g_new(FieldFlow, 1);
    *flow = (FieldFlow){g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                        g_hash_table_new(NULL, NULL)};
    EACH_FUNCTION(function, program) EACH_INSTRUCTION(at, function) add_instruction(flow, function, at);
    return flow;
}

void field_flow_free(FieldFlow *flow) {
    g_hash_table_unref(flow->edges);
    g_hash_table_unref(flow->fields);
    g_free(flow);
}

// A field is where the search ends: it holds other pointers too.
GPtrArray *field_flow_receivers(const FieldFlow *flow, const Field *field) {
    GPtrArray *receivers = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)field);
    for (guint i = 0; i < pending->len; i++) {
        const GPtrArray *targets = g_hash_table_lookup(flow->edges, pending->pdata[i]);
        for (guint k = 0; targets && k < targets->len; k++) {
            void *node = targets->pdata[k];
            if (g_hash_table_add(seen, node))
                g_ptr_array_add(g_hash_table_contains(flow->fields, node) ? receivers : pending, node);
        }
    }
    return receivers;
}
