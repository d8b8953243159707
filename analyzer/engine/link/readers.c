// A function only reads if every pointer that it or a callee stores goes into its own variables and scratch
// arrays.
#include "engine/link/readers.h"

typedef struct {
    bool may_keep;
    uint64_t stores_through; // a bit for each parameter that points to where it puts pointers
} Stores;

static const IrExpr *expr_at(const Function *function, IrId id) { return &function->ir->exprs[id]; }

static IrId argument_at(const Function *function, const IrInstruction *call, uint32_t index) {
    return function->ir->arguments[call->first_argument + index].value;
}

static bool acquires_host_memory(const Model *model) {
    return model && model->effect_count && model->effects->kind == EFFECT_ACQUIRE &&
           model->effects->families[0]->is_quiet;
}

// The variable is never assigned anything but new host memory, or for a parameter anything at all.
static bool keeps_its_block(const Function *function, IrId variable) {
    EACH_INSTRUCTION(at, function) {
        const IrExpr *target =
            at->kind <= IR_CALL && at->target != IR_NONE ? expr_at(function, at->target) : NULL;
        if (target && target->kind == IR_VARIABLE && target->left == variable &&
            !acquires_host_memory(call_model(function, at)))
            return false;
    }
    return true;
}

const IrExpr *address_base(const IrFunction *ir, IrId address) {
    const IrExpr *expr = &ir->exprs[address];
    while (expr->kind >= IR_FIELD && expr->kind <= IR_ELEMENT) expr = &ir->exprs[expr->left];
    return expr;
}

static void note_store(const Function *function, IrId address, Stores *stores) {
    const IrExpr *expr = address_base(function->ir, address);
    if (expr->kind == IR_VARIABLE) {
        stores->may_keep |= expr->left == IR_RESULT && !function->ir->variables[IR_RESULT].is_number;
        return;
    }
    const IrExpr *pointer = expr->kind == IR_LOAD ? expr_at(function, expr->left) : NULL;
    if (!pointer || pointer->kind != IR_VARIABLE || !keeps_its_block(function, pointer->left) ||
        (pointer->left <= function->ir->parameter_count &&
         !argument_bit((int)pointer->left - IR_FIRST_PARAMETER)))
        stores->may_keep = true;
    else if (pointer->left <= function->ir->parameter_count)
        stores->stores_through |= argument_bit((int)pointer->left - IR_FIRST_PARAMETER);
}

bool may_be_pointer(const Function *function, IrId value) {
    const IrExpr *expr = expr_at(function, value);
    if (expr->kind == IR_OPAQUE) return expr->shape == IR_POINTER; // as `va_arg` may be
    if (expr->kind < IR_OPAQUE || expr->kind == IR_FUNCTION || expr->kind == IR_BINARY ||
        expr->shape == IR_REAL)
        return false;
    const IrExpr *from = expr->kind == IR_LOAD ? expr_at(function, expr->left) : NULL;
    if (from && from->kind == IR_VARIABLE) return !function->ir->variables[from->left].is_number;
    return !from || from->kind != IR_FIELD || !function->unit->fields[from->right]->is_number;
}

static void note_modelled_call(const Function *function, const IrInstruction *call, const Model *model,
                               Stores *stores) {
    for (const Effect *effect = model->effects; effect < model->effects + model->effect_count; effect++) {
        if (effect->kind == EFFECT_ACQUIRE || effect->kind == EFFECT_FILL || effect->kind == EFFECT_IGNORE)
            continue;
        if (effect->kind == EFFECT_COPY && model->result == RESULT_STATUS) continue;
        int index = model_place_index(effect->place, (int)call->argument_count);
        Stores scratch = {.may_keep =
                              effect->kind != EFFECT_RELEASE || index < 0 || !effect->families[0]->is_quiet};
        if (!scratch.may_keep) note_store(function, argument_at(function, call, index), &scratch);
        stores->may_keep |= scratch.may_keep || scratch.stores_through;
    }
}

static void note_callee(const Function *function, const IrInstruction *call, Stores callee, Stores *stores) {
    stores->may_keep |= callee.may_keep;
    for (uint32_t i = 0; i < call->argument_count; i++)
        if (callee.stores_through & argument_bit((int)i))
            note_store(function, argument_at(function, call, i), stores);
}

// The address of a number leads to nothing.
static bool is_given_pointer(const Function *function, const IrInstruction *call) {
    for (uint32_t i = 0; i < call->argument_count; i++) {
        IrId argument = argument_at(function, call, i);
        const IrExpr *expr = expr_at(function, argument);
        if (expr->kind == IR_VARIABLE ? !function->ir->variables[expr->left].is_number
                                      : may_be_pointer(function, argument))
            return true;
    }
    return false;
}

static void note_call(const Function *function, const IrInstruction *call, const Stores *all,
                      Stores *stores) {
    const Model *model = call_model(function, call);
    const Symbol *symbol = call_symbol(function, call);
    const FunctionList *targets = call_targets(function, call);
    if (model)
        note_modelled_call(function, call, model, stores);
    else if (!targets && symbol && symbol->function)
        note_callee(function, call, all[symbol->function->index], stores);
    else if (!targets)
        stores->may_keep |= !symbol || is_given_pointer(function, call);
    for (; targets && !model; targets = targets->next)
        note_callee(function, call, all[targets->function->index], stores);
}

// Returns whether that was news.
static bool update(const Function *function, Stores *all) {
    Stores *stores = &all[function->index], before = *stores;
    EACH_INSTRUCTION(at, function) {
        if (stores->may_keep) break;
        stores->may_keep = at->kind == IR_LOST;
        if (at->kind == IR_CALL) note_call(function, at, all, stores);
        if (at->kind == IR_ASSIGN && may_be_pointer(function, at->value))
            note_store(function, at->target, stores);
    }
    return stores->may_keep != before.may_keep || stores->stores_through != before.stores_through;
}

void readers_find(const Program *program, const GArray *groups) {
    g_autofree Stores *all = g_new0(Stores, program->function_count);
    for (guint i = 0; i < groups->len; i++) {
        const CallGroup *group = &g_array_index(groups, CallGroup, i);
        for (bool has_news = true; has_news; has_news &= group->is_recursive) {
            has_news = false;
            for (uint32_t k = 0; k < group->count; k++) has_news |= update(group->functions[k], all);
        }
        for (uint32_t k = 0; k < group->count; k++) {
            Stores stores = all[group->functions[k]->index];
            group->functions[k]->only_reads = !stores.may_keep && !stores.stores_through;
        }
    }
}
