// Goes up from the method through its callers, keeping track of the parameters that pick the object. A loop
// on the way may be one over objects; the one that repeats leaves those values as they are.
#include "engine/link/repetition.h"

#include "engine/link/flow.h"

enum { MAX_CALLERS = 200 };
#define UNKNOWN_SOURCE UINT64_MAX

typedef struct {
    const Function *function;
    uint64_t picking; // a bit for each parameter that the object depends on
} Callee;

typedef struct {
    const Function *caller;
    const Flow *flow;
    const IrInstruction *call;
    IrId block;
} CallSite;

static const IrExpr *expr_at(const Function *function, IrId id) { return &function->ir->exprs[id]; }

// The variable that the instruction writes, whole or in part; else IR_NONE.
static IrId written_variable(const Function *function, const IrInstruction *at) {
    if (at->kind == IR_END_LIFE) return at->target;
    if (at->kind > IR_CALL || at->target == IR_NONE) return IR_NONE;
    const IrExpr *place = expr_at(function, at->target);
    while (place->kind == IR_FIELD) place = expr_at(function, place->left);
    return place->kind == IR_VARIABLE ? place->left : IR_NONE;
}

// Follows an expression back through its function's variables.
typedef struct {
    const Function *function;
    bool *is_seen;    // by variable
    uint64_t sources; // a bit for each parameter that it is worked out from; all of them if that is not known
    GPtrArray *fields; // that it is read through
} Origin;

static void trace(Origin *origin, IrId id);

static void trace_variable(Origin *origin, IrId variable) {
    const Function *function = origin->function;
    if (origin->is_seen[variable]) return;
    origin->is_seen[variable] = true;
    if (variable <= function->ir->parameter_count)
        origin->sources |= argument_bit((int)variable - IR_FIRST_PARAMETER);
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_END_LIFE || at->builtin == IR_EACH_INDEX ||
            written_variable(function, at) != variable)
            continue;
        if (at->kind == IR_CALL)
            origin->sources = UNKNOWN_SOURCE;
        else
            trace(origin, at->value);
    }
}

// A loop over a container comes to each element wherever its storage is, but `front()` depends on that.
static void trace(Origin *origin, IrId id) {
    const IrExpr *expr = expr_at(origin->function, id);
    if (expr->kind == IR_OPAQUE) origin->sources = UNKNOWN_SOURCE;
    if (expr->kind == IR_VARIABLE) trace_variable(origin, expr->left);
    if (expr->kind < IR_FIELD) return;
    bool is_fixed_element =
        expr->kind == IR_ELEMENT && expr_at(origin->function, expr->right)->kind == IR_CONSTANT;
    const IrExpr *load = is_fixed_element ? expr_at(origin->function, expr->left) : expr;
    const IrExpr *place = load->kind == IR_LOAD ? expr_at(origin->function, load->left) : NULL;
    if (place && place->kind == IR_GLOBAL && load->shape == IR_INTEGER) origin->sources = UNKNOWN_SOURCE;
    if (place && place->kind == IR_FIELD && expr_at(origin->function, place->left)->kind != IR_VARIABLE) {
        Field *field = origin->function->unit->fields[place->right];
        if (is_fixed_element || field->kind != IR_ELEMENTS) g_ptr_array_add(origin->fields, field);
    }
    trace(origin, expr->left);
    if (expr->kind == IR_ELEMENT || expr->kind == IR_BINARY) trace(origin, expr->right);
}

static IrId argument_of(const CallSite *site, uint32_t index) {
    return site->caller->ir->arguments[site->call->first_argument + index].value;
}

static bool is_written_in(const CallSite *site, const Loop *loop, IrId variable) {
    const IrFunction *ir = site->caller->ir;
    for (IrId id = 0; id < ir->block_count; id++)
        for (IrId i = 0; loop_contains(site->flow, loop, id) && i < ir->blocks[id].instruction_count; i++)
            if (written_variable(site->caller, &ir->instructions[ir->blocks[id].first_instruction + i]) ==
                variable)
                return true;
    return false;
}

static bool varies_in(const CallSite *site, const Loop *loop, IrId id) {
    const IrExpr *expr = expr_at(site->caller, id);
    if (expr->kind == IR_VARIABLE) return is_written_in(site, loop, expr->left);
    if (expr->kind == IR_LOAD && expr_at(site->caller, expr->left)->kind == IR_GLOBAL)
        return expr->shape == IR_INTEGER;
    if (expr->kind < IR_FIELD) return expr->kind == IR_OPAQUE;
    bool has_right = expr->kind == IR_ELEMENT || expr->kind == IR_BINARY;
    return varies_in(site, loop, expr->left) || (has_right && varies_in(site, loop, expr->right));
}

static bool calls_twin(const Function *function, const IrBlock *block) {
    for (IrId i = 0; i < block->instruction_count; i++) {
        const Symbol *callee =
            call_symbol(function, &function->ir->instructions[block->first_instruction + i]);
        if (callee && callee->only_throws) return true;
    }
    return false;
}

// Whether the function can return, or one of the loops around the call can go round, without making it. Those
// loops are taken to run, and nothing to throw.
static bool can_skip(const CallSite *site, IrId start) {
    const IrFunction *ir = site->caller->ir;
    g_autofree bool *is_seen = g_new0(bool, ir->block_count);
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(IrId));
    g_array_append_val(pending, start);
    for (guint i = 0; i < pending->len; i++) {
        IrId id = g_array_index(pending, IrId, i);
        const IrBlock *block = &ir->blocks[id];
        if (is_seen[id] || id == site->block || block->exit == IR_HALT || calls_twin(site->caller, block))
            continue;
        if (block->exit == IR_RETURN) return true;
        is_seen[id] = true;
        const Loop *around = site->flow->loop_of[id];
        while (!loop_contains(site->flow, around, site->block)) around = around->parent;
        for (int side = 0; side <= (block->exit == IR_BRANCH); side++) {
            IrId next = side ? block->otherwise : block->then;
            if (next == around->header) return true;
            if (loop_contains(site->flow, around, next)) g_array_append_val(pending, next);
        }
    }
    return false;
}

typedef struct {
    const Program *program;
    Intervenes *intervenes;
    const void *context;
    GPtrArray *fields; // on the way to the object
    GArray *callees;   // of Callee: those whose callers are to be looked at
} Search;

static void add_targets(const Function *caller, const IrInstruction *call, GPtrArray *functions) {
    const Symbol *symbol = call_symbol(caller, call);
    if (symbol && symbol->function) g_ptr_array_add(functions, symbol->function);
    for (const FunctionList *target = call->kind == IR_CALL ? call_targets(caller, call) : NULL; target;
         target = target->next)
        g_ptr_array_add(functions, target->function);
}

static bool disturbs(const Search *search, const Function *function) {
    EACH_INSTRUCTION(at, function) {
        const Field *field =
            at->kind <= IR_CALL && at->target != IR_NONE ? place_field(function, at->target) : NULL;
        if (field && g_ptr_array_find(search->fields, field, NULL)) return true;
    }
    return search->intervenes(function, search->context);
}

static bool is_disturbed(const Search *search, const CallSite *site, const Loop *loop) {
    const IrFunction *ir = site->caller->ir;
    g_autofree bool *is_seen = g_new0(bool, search->program->function_count);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (IrId id = 0; id < ir->block_count; id++)
        for (IrId i = 0; loop_contains(site->flow, loop, id) && i < ir->blocks[id].instruction_count; i++)
            add_targets(site->caller, &ir->instructions[ir->blocks[id].first_instruction + i], pending);
    for (guint i = 0; i < pending->len; i++) {
        const Function *function = pending->pdata[i];
        if (is_seen[function->index]) continue;
        is_seen[function->index] = true;
        if (disturbs(search, function)) return true;
        for (const FunctionList *callee = function->callees; callee; callee = callee->next)
            g_ptr_array_add(pending, callee->function);
    }
    return disturbs(search, site->caller);
}

static void add_callee(const Search *search, Callee callee) {
    for (guint i = 0; i < search->callees->len; i++)
        if (g_array_index(search->callees, Callee, i).function == callee.function) return;
    if (search->callees->len < MAX_CALLERS) g_array_append_val(search->callees, callee);
}

// If no loop of this function repeats the call, one of its callers' may.
static bool is_repeated_at(const Search *search, const CallSite *site, uint64_t picking) {
    g_autofree bool *is_seen = g_new0(bool, site->caller->ir->variable_count);
    Origin origin = {site->caller, is_seen, 0, search->fields};
    for (uint32_t i = 0; i < site->call->argument_count; i++)
        if (picking & argument_bit((int)i)) trace(&origin, argument_of(site, i));
    for (const Loop *loop = site->flow->loop_of[site->block]; loop->parent; loop = loop->parent) {
        bool varies = false;
        for (uint32_t i = 0; i < site->call->argument_count; i++)
            varies |= (picking & argument_bit((int)i)) && varies_in(site, loop, argument_of(site, i));
        if (!varies && !can_skip(site, loop->header) && !is_disturbed(search, site, loop)) return true;
    }
    if (origin.sources != UNKNOWN_SOURCE && !can_skip(site, 0))
        add_callee(search, (Callee){site->caller, origin.sources});
    return false;
}

static bool may_call(const Function *caller, const IrInstruction *call, const Function *callee) {
    if (call->kind != IR_CALL) return false;
    const Symbol *symbol = call_symbol(caller, call);
    return (symbol && symbol->function == callee) ||
           (call->is_virtual && function_list_has(call_targets(caller, call), callee));
}

static bool is_repeated_by(const Search *search, const Function *caller, Callee callee) {
    Arena *arena = arena_new();
    const IrFunction *ir = caller->ir;
    CallSite site = {.caller = caller, .flow = flow_build(arena, ir)};
    bool is_repeated = false;
    for (; site.block < ir->block_count && !is_repeated; site.block++) {
        for (IrId i = 0; site.flow->loop_of[site.block] && i < ir->blocks[site.block].instruction_count;
             i++) {
            site.call = &ir->instructions[ir->blocks[site.block].first_instruction + i];
            is_repeated = is_repeated || (may_call(caller, site.call, callee.function) &&
                                          is_repeated_at(search, &site, callee.picking));
        }
    }
    arena_free(arena);
    return is_repeated;
}

bool method_is_repeated(const Program *program, const Function *method, Intervenes *intervenes,
                        const void *context) {
    g_autoptr(GArray) callees = g_array_new(false, false, sizeof(Callee));
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    Search search = {program, intervenes, context, fields, callees};
    add_callee(&search, (Callee){method, argument_bit(0)});
    for (guint i = 0; i < callees->len; i++) {
        Callee callee = g_array_index(callees, Callee, i);
        EACH_FUNCTION(caller, program) {
            if (!caller->ir->only_throws && function_list_has(caller->callees, callee.function) &&
                is_repeated_by(&search, caller, callee))
                return true;
        }
    }
    return false;
}
