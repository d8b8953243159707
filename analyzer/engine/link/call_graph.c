// Builds the call graph and cuts it into strongly connected groups (Tarjan's method, without recursion).
#include "engine/link/call_graph.h"

#include "model/queueing.h"

typedef struct {
    uint32_t number, lowest; // number 0: not visited yet
    const FunctionList *next_callee;
    bool is_open;
} Node;

typedef struct {
    Program *program;
    Node *nodes;
    uint32_t visited;
    GPtrArray *path, *open;
    GArray *groups;
} Search;

static bool handles_buffers(const Model *model) {
    if (model && model->queueing && model->queueing->kind == QUEUEING_CALLBACK) return true;
    for (uint32_t i = 0; model && i < model->effect_count; i++) {
        const Effect *effect = &model->effects[i];
        if (effect->kind == EFFECT_TRIM) return true;
        if (effect->family_count && !effect->families[0]->is_quiet) return true;
    }
    return false;
}

static void add_callee(Arena *arena, Function *caller, Function *callee, uint32_t *last_caller) {
    if (!callee || last_caller[callee->index] == caller->index + 1) return;
    last_caller[callee->index] = caller->index + 1;
    FunctionList *edge = ARENA_NEW(arena, FunctionList);
    *edge = (FunctionList){callee, caller->callees};
    caller->callees = edge;
}

// A count, or a struct or a container that a reference may be taken out of.
static bool deals_in_references(const Field *field) {
    return field->counts_references || (field->owner && field->owner->references) ||
           (field->place.container && field->record && field->record->is_counted);
}

static bool names_count(const Function *function) {
    for (const IrExpr *expr = function->ir->exprs; expr < function->ir->exprs + function->ir->expr_count;
         expr++)
        if (expr->kind == IR_FIELD && deals_in_references(function->unit->fields[expr->right])) return true;
    return false;
}

static void note_buffer_fields(const Function *function, const IrInstruction *call) {
    for (IrId i = 0; i < call->argument_count; i++) {
        IrId argument = function->ir->arguments[call->first_argument + i].value;
        const IrExpr *value = &function->ir->exprs[argument];
        const Field *field = place_field(function, value->kind == IR_LOAD ? value->left : argument);
        if (field && field->owner && field->shape == IR_POINTER && !field->record)
            field->owner->has_buffers = true;
    }
}

static const Model *deleter_model(const Function *function, const IrInstruction *share) {
    const IrExpr *deleter = &function->ir->exprs[function->ir->arguments[share->first_argument + 1].value];
    return deleter->kind == IR_FUNCTION ? function->unit->symbols[deleter->left]->model : NULL;
}

static void find_callees(Arena *arena, Function *function, uint32_t *last_caller) {
    const IrFunction *ir = function->ir;
    function->callees = NULL;
    function->is_relevant |= names_count(function);
    for (const IrExpr *expr = ir->exprs; expr < ir->exprs + ir->expr_count; expr++)
        if (expr->kind == IR_FUNCTION)
            add_callee(arena, function, function->unit->symbols[expr->left]->function, last_caller);

    for (const IrInstruction *at = ir->instructions; at < ir->instructions + ir->instruction_count; at++) {
        if (at->kind != IR_CALL) continue;
        function->is_relevant |= handles_buffers(call_model(function, at));
        function->is_relevant |= at->builtin == IR_SHARE && handles_buffers(deleter_model(function, at));
        if (handles_buffers(call_model(function, at))) note_buffer_fields(function, at);
        function->releases |= model_has_effect(call_model(function, at), EFFECT_RELEASE);
        function->acquires |= model_has_effect(call_model(function, at), EFFECT_ACQUIRE);
        for (const FunctionList *target = call_targets(function, at); target; target = target->next)
            add_callee(arena, function, target->function, last_caller);
    }
}

static void enter(Search *search, Function *function) {
    search->visited++;
    search->nodes[function->index] = (Node){search->visited, search->visited, function->callees, true};
    g_ptr_array_add(search->path, function);
    g_ptr_array_add(search->open, function);
}

static void close_group(Search *search, const Function *first) {
    guint start = search->open->len - 1;
    while (search->open->pdata[start] != first) start--;
    CallGroup group = {.count = search->open->len - start};
    group.functions = ARENA_ARRAY(search->program->arena, Function *, group.count);
    bool is_relevant = false;
    for (uint32_t i = 0; i < group.count; i++) {
        Function *function = group.functions[i] =
            g_ptr_array_steal_index(search->open, search->open->len - 1);
        search->nodes[function->index].is_open = false;
        is_relevant |= function->is_relevant;
        for (const FunctionList *edge = function->callees; edge; edge = edge->next) {
            is_relevant |= edge->function->is_relevant;
            function->releases |= edge->function->releases;
            function->acquires |= edge->function->acquires;
            group.is_recursive |= edge->function == first;
        }
    }
    for (uint32_t i = 0; i < group.count; i++) {
        group.functions[i]->is_relevant = is_relevant;
        group.functions[i]->is_recursive = group.is_recursive;
    }
    g_array_append_val(search->groups, group);
}

static void search_from(Search *search, Function *start) {
    enter(search, start);
    while (search->path->len) {
        const Function *function = search->path->pdata[search->path->len - 1];
        Node *node = &search->nodes[function->index];
        if (!node->next_callee) {
            g_ptr_array_set_size(search->path, (gint)search->path->len - 1);
            if (node->lowest == node->number) close_group(search, function);
            continue;
        }
        const Node *callee = &search->nodes[node->next_callee->function->index];
        if (!callee->number) {
            enter(search, node->next_callee->function);
            continue;
        }
        if (callee->is_open) node->lowest = MIN(node->lowest, callee->lowest);
        node->next_callee = node->next_callee->next;
    }
}

// Even if it only frees host memory, such a function may be the destructor of a struct with buffers. A
// class's is that even if it is empty.
static bool may_destroy(const Function *function) {
    if (function->ir->role == IR_DESTRUCTOR) return true;
    for (uint32_t i = 0; function->releases && i < function->ir->parameter_count; i++)
        if (function->ir->variables[IR_FIRST_PARAMETER + i].record != IR_NONE) return true;
    return false;
}

// Likewise, it may make a struct whose buffers come later.
static bool may_create(const Function *function) {
    const IrFunction *ir = function->ir;
    return function->acquires && ir->variables[IR_RESULT].record != IR_NONE &&
           ir->variables[IR_RESULT].shape == IR_POINTER;
}

static GHashTable *classes_with_buffers(const Program *program) {
    GHashTable *classes = g_hash_table_new(NULL, NULL);
    EACH_FUNCTION(function, program) {
        if (function->ir->role == IR_DESTRUCTOR && function->is_relevant)
            g_hash_table_add(classes, (void *)function_class(function));
    }
    return classes;
}

// Likewise, a method of such a class may let go of a buffer, or share it.
static bool may_discard(const Function *function, GHashTable *classes) {
    bool discards = function->ir->is_assignment || function_copies_object(function);
    EACH_INSTRUCTION(at, function) discards |= at->builtin == IR_DISCARD;
    return discards && g_hash_table_contains(classes, function_class(function));
}

// Callers come later, so going backwards each group knows by its turn whether anything needs it.
static GArray *needed_groups(const Program *program, const GArray *groups) {
    g_autoptr(GHashTable) classes = classes_with_buffers(program);
    GArray *needed = g_array_new(false, false, sizeof(CallGroup));
    g_autofree bool *is_needed = g_new0(bool, groups->len);
    for (guint i = groups->len; i-- > 0;) {
        const CallGroup *group = &g_array_index(groups, CallGroup, i);
        for (uint32_t k = 0; k < group->count; k++) {
            const Function *function = group->functions[k];
            is_needed[i] |= function->is_called;
            if (function->ir->only_throws) continue;
            is_needed[i] |= function->is_relevant || may_destroy(function) || may_create(function) ||
                            may_discard(function, classes);
        }
        for (uint32_t k = 0; is_needed[i] && k < group->count; k++)
            for (const FunctionList *edge = group->functions[k]->callees; edge; edge = edge->next)
                edge->function->is_called = true;
    }
    for (guint i = 0; i < groups->len; i++)
        if (is_needed[i]) g_array_append_val(needed, g_array_index(groups, CallGroup, i));
    return needed;
}

static int compare_groups(const void *left, const void *right) {
    const CallGroup *a = left, *b = right;
    if (a->height != b->height) return a->height < b->height ? -1 : 1;
    return (a->functions[0] > b->functions[0]) - (a->functions[0] < b->functions[0]);
}

static void number_groups(const GArray *groups) {
    for (guint i = 0; i < groups->len; i++) {
        const CallGroup *group = &g_array_index(groups, CallGroup, i);
        for (uint32_t k = 0; k < group->count; k++) {
            group->functions[k]->group = i;
            group->functions[k]->place_in_group = k;
        }
    }
}

// Callees come first already, so each group's height follows from those before it.
static void sort_by_height(GArray *groups) {
    number_groups(groups);
    for (guint i = 0; i < groups->len; i++) {
        CallGroup *group = &g_array_index(groups, CallGroup, i);
        for (uint32_t k = 0; k < group->count; k++)
            for (const FunctionList *edge = group->functions[k]->callees; edge; edge = edge->next)
                if (edge->function->group != i)
                    group->height = MAX(group->height,
                                        g_array_index(groups, CallGroup, edge->function->group).height + 1);
    }
    g_array_sort(groups, compare_groups);
    number_groups(groups);
}

GArray *call_graph_order(Program *program) {
    g_autofree uint32_t *last_caller = g_new0(uint32_t, program->function_count);
    for (uint32_t i = 0; i < program->function_count; i++)
        find_callees(program->arena, &program->functions[i], last_caller);
    g_autofree Node *nodes = g_new0(Node, program->function_count);
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GArray) groups = g_array_new(false, false, sizeof(CallGroup));
    Search search = {program, nodes, 0, path, open, groups};
    for (uint32_t i = 0; i < program->function_count; i++)
        if (!nodes[i].number) search_from(&search, &program->functions[i]);
    GArray *needed = needed_groups(program, groups);
    sort_by_height(needed);
    return needed;
}
