// Each variable carries the arguments from which its pointers may come. An argument is touched once one of
// those pointers leaves the variables, or is written through.
#include "engine/link/inspection.h"

#include "engine/link/readers.h"

// A bit for each parameter. One more stands for all the further arguments of a variadic function.
typedef uint64_t Arguments;

typedef struct {
    const Function *function;
    Arguments *carried; // by variable
    Arguments touched;
    bool has_news;
} Scan;

static Arguments bit_of(const Function *function, uint32_t argument) {
    return argument_bit((int)MIN(argument, function->ir->parameter_count));
}

bool function_only_inspects(const Function *function, uint32_t argument) {
    return function->inspected & bit_of(function, argument);
}

static Arguments origins_of(const Scan *scan, IrId id) {
    const IrExpr *expr = &scan->function->ir->exprs[id];
    switch (expr->kind) {
    case IR_OPAQUE: return expr->shape == IR_POINTER ? UINT64_MAX : 0; // `va_arg`, maybe of a caller's list
    case IR_VARIABLE: return scan->carried[expr->left];
    case IR_FIELD:
    case IR_CONTAINER:
    case IR_DECAY:
    case IR_ELEMENT: return origins_of(scan, expr->left);
    case IR_LOAD: return may_be_pointer(scan->function, id) ? origins_of(scan, expr->left) : 0;
    case IR_BINARY:
        return expr->op >= IR_EQUAL ? 0 : origins_of(scan, expr->left) | origins_of(scan, expr->right);
    default: return 0;
    }
}

static bool is_among_reals(const Function *function, IrId address) {
    const IrExpr *pointer = address_base(function->ir, address);
    if (pointer->kind != IR_LOAD) return false;
    const IrExpr *from = &function->ir->exprs[pointer->left];
    if (from->kind == IR_VARIABLE) return function->ir->variables[from->left].leads_to_reals;
    return from->kind == IR_FIELD && function->unit->fields[from->right]->leads_to_reals;
}

static void note_store(Scan *scan, IrId address, Arguments stored) {
    const IrFunction *ir = scan->function->ir;
    const IrExpr *base = address_base(ir, address);
    if (base->kind == IR_VARIABLE && ir->variables[base->left].is_number) return;
    if (base->kind == IR_VARIABLE && base->left != IR_RESULT) {
        scan->has_news |= (stored & ~scan->carried[base->left]) != 0;
        scan->carried[base->left] |= stored;
    } else if (!is_among_reals(scan->function, address)) {
        scan->touched |= stored | origins_of(scan, address);
    }
}

static bool model_only_inspects(const Model *model) {
    for (uint32_t i = 0; i < model->effect_count; i++)
        if (model->effects[i].kind != EFFECT_IGNORE) return false;
    return true;
}

// A modelled call may write through any other pointer.
static bool is_spared(const Function *caller, const IrArgument *argument) {
    return argument->is_read_only || address_base(caller->ir, argument->value)->kind == IR_VARIABLE ||
           is_among_reals(caller, argument->value);
}

static bool call_only_inspects(const Function *caller, const IrInstruction *call, uint32_t index) {
    if (call->kind != IR_CALL || call->builtin || call_targets(caller, call)) return false;
    const Model *model = call_model(caller, call);
    const Symbol *callee = call_symbol(caller, call);
    if (model)
        return model_only_inspects(model) &&
               is_spared(caller, &caller->ir->arguments[call->first_argument + index]);
    return callee && callee->function && function_only_inspects(callee->function, index);
}

// The further arguments go along with the `va_list`, which carries no origin. So any call that is given the
// address of a variable may have them.
static Arguments passed_by(const Scan *scan, IrId argument) {
    const IrFunction *ir = scan->function->ir;
    const IrExpr *base = address_base(ir, argument);
    bool may_be_list = base->kind == IR_VARIABLE && !ir->variables[base->left].is_number;
    return origins_of(scan, argument) | (may_be_list ? bit_of(scan->function, UINT32_MAX) : 0);
}

static void note_call(Scan *scan, const IrInstruction *call) {
    const Function *function = scan->function;
    Arguments given = 0;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        Arguments passed = passed_by(scan, function->ir->arguments[call->first_argument + i].value);
        if (!call_only_inspects(function, call, i)) scan->touched |= passed;
        given |= passed;
    }
    if (call->kind == IR_CALL && call->target != IR_NONE)
        note_store(scan, call->target, call_model(function, call) ? given : 0);
}

static Arguments touched_by(const Function *function) {
    const IrFunction *ir = function->ir;
    g_autofree Arguments *carried = g_new0(Arguments, ir->variable_count);
    for (uint32_t i = 0; i < ir->parameter_count; i++) carried[IR_FIRST_PARAMETER + i] = bit_of(function, i);
    Scan scan = {function, carried, 0, true};
    while (scan.has_news) {
        scan.has_news = false;
        EACH_INSTRUCTION(at, function) {
            if (at->kind == IR_ASSIGN)
                note_store(&scan, at->target, origins_of(&scan, at->value));
            else if (at->kind != IR_END_LIFE)
                note_call(&scan, at);
        }
    }
    return scan.touched;
}

// In a circle each argument starts as inspected, until a function is seen to touch it.
static void settle(const CallGroup *group) {
    for (uint32_t i = 0; i < group->count; i++) group->functions[i]->inspected = UINT64_MAX;
    for (bool has_news = true; has_news; has_news &= group->is_recursive) {
        has_news = false;
        for (uint32_t i = 0; i < group->count; i++) {
            Function *function = group->functions[i];
            Arguments touched = touched_by(function);
            has_news |= (function->inspected & touched) != 0;
            function->inspected &= ~touched;
        }
    }
}

void inspection_find(const GArray *groups) {
    for (guint i = 0; i < groups->len; i++) settle(&g_array_index(groups, CallGroup, i));
}
