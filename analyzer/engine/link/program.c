// Lists of functions, and what a call or a place refers to.
#include "engine/link/program.h"

enum { MAX_KNOWN_TARGETS = 256 };

bool function_list_has(const FunctionList *list, const Function *function) {
    while (list && list->function != function) list = list->next;
    return list != NULL;
}

void function_list_add(Arena *arena, FunctionList **list, Function *function) {
    for (; *list; list = &(*list)->next)
        if ((*list)->function == function) return;
    *list = ARENA_NEW(arena, FunctionList);
    (*list)->function = function;
}

// A list of targets stops growing once it is too long, since each caller would get an edge to each of them.
static bool are_too_many(const FunctionList *targets) {
    uint32_t count = 0;
    for (; targets; targets = targets->next) count++;
    return count > MAX_KNOWN_TARGETS;
}

void function_list_add_target(Arena *arena, FunctionList **targets, Function *function) {
    if (!are_too_many(*targets)) function_list_add(arena, targets, function);
}

// Steps out of array elements, since all the elements of a table share its targets.
static const IrExpr *whole_place(const IrFunction *ir, IrId address) {
    const IrExpr *expr = &ir->exprs[address];
    while (expr->kind == IR_ELEMENT || expr->kind == IR_DECAY) expr = &ir->exprs[expr->left];
    return expr;
}

bool functions_stand_together(const Function *a, const Function *b) {
    Location here = ir_location(a->unit->ir, a->ir->span), there = ir_location(b->unit->ir, b->ir->span);
    return here.line == there.line && g_str_equal(here.path, there.path);
}

bool unit_has_function(const Unit *unit, const Function *function) {
    for (IrId i = 0; i < unit->ir->function_count; i++)
        if (unit->functions[i] == function) return true;
    return false;
}

bool function_is_method_of(const Function *function, const Record *record) {
    const IrVariable *self =
        function->ir->parameter_count ? &function->ir->variables[IR_FIRST_PARAMETER] : NULL;
    return self && g_str_equal(self->name, "this") && self->record != IR_NONE &&
           function->unit->records[self->record] == record;
}

Field *place_field(const Function *function, IrId address) {
    const IrExpr *place = whole_place(function->ir, address);
    return place->kind == IR_FIELD ? function->unit->fields[place->right] : NULL;
}

const Record *place_record(const Function *function, IrId address) {
    const IrExpr *place = &function->ir->exprs[address];
    while (place->kind >= IR_DECAY && place->kind <= IR_LOAD) place = &function->ir->exprs[place->left];
    if (place->kind == IR_FIELD) return function->unit->fields[place->right]->record;
    IrId record = place->kind == IR_VARIABLE ? function->ir->variables[place->left].record
                  : place->kind == IR_GLOBAL ? function->unit->ir->symbols[place->left].record
                                             : IR_NONE;
    return record == IR_NONE ? NULL : function->unit->records[record];
}

FunctionList **place_targets(const Function *function, IrId address) {
    const IrExpr *place = whole_place(function->ir, address);
    if (place->kind == IR_FIELD) return &function->unit->fields[place->right]->targets;
    return place->kind == IR_GLOBAL ? &function->unit->symbols[place->left]->targets : NULL;
}

const Effect *program_add_family(Program *program, Family family) {
    const Family *kept = arena_copy(program->arena, &family, sizeof family);
    Effect release = {
        .kind = EFFECT_RELEASE,
        .families = (const Family *const *)arena_copy(program->arena, (const void *)&kept, sizeof(Family *)),
        .family_count = 1,
        .source.argument = MODEL_NOWHERE};
    return arena_copy(program->arena, &release, sizeof release);
}

Symbol *call_symbol(const Function *caller, const IrInstruction *call) {
    if (call->kind != IR_CALL) return NULL;
    const IrExpr *callee = &caller->ir->exprs[call->value];
    return callee->kind == IR_FUNCTION ? caller->unit->symbols[callee->left] : NULL;
}

// A function that has its address taken has other calls too.
const FunctionList *parameter_targets(const Function *function, IrId address) {
    const IrExpr *place = &function->ir->exprs[address];
    uint32_t index = place->left - IR_FIRST_PARAMETER;
    if (!function->parameter_targets || place->kind != IR_VARIABLE ||
        index >= MIN(function->ir->parameter_count, 64))
        return NULL;
    bool is_open = function->is_stored || function->is_handed_out ||
                   (function->open_parameters & argument_bit((int)index));
    return is_open ? NULL : function->parameter_targets[index];
}

static const FunctionList *all_targets(const Function *caller, const IrInstruction *call) {
    const Symbol *symbol = call_symbol(caller, call);
    if (symbol) return call->is_virtual ? symbol->targets : NULL;
    const IrExpr *callee = &caller->ir->exprs[call->value];
    FunctionList **targets = callee->kind == IR_LOAD ? place_targets(caller, callee->left) : NULL;
    if (targets) return *targets;
    return callee->kind == IR_LOAD ? parameter_targets(caller, callee->left) : NULL;
}

const FunctionList *call_targets(const Function *caller, const IrInstruction *call) {
    const FunctionList *targets = all_targets(caller, call);
    return are_too_many(targets) ? NULL : targets;
}

const Model *call_model(const Function *caller, const IrInstruction *call) {
    if (call->kind != IR_CALL) return NULL;
    const Symbol *symbol = call_symbol(caller, call);
    if (symbol) return symbol->model;
    const IrExpr *callee = &caller->ir->exprs[call->value];
    const Field *field = callee->kind == IR_LOAD ? place_field(caller, callee->left) : NULL;
    const IrExpr *place = callee->kind == IR_LOAD ? &caller->ir->exprs[callee->left] : NULL;
    if (place && place->kind == IR_GLOBAL) return caller->unit->symbols[place->left]->model;
    return field ? field->model : NULL;
}

bool function_copies_object(const Function *function) {
    const IrFunction *ir = function->ir;
    if (ir->parameter_count != 2 || (ir->role != IR_CONSTRUCTOR && !ir->is_assignment)) return false;
    const IrVariable *self = &ir->variables[IR_FIRST_PARAMETER], *source = self + 1;
    return source->is_reference && source->record == self->record;
}

bool function_names_field(const Function *function, const Field *field) {
    const IrExpr *exprs = function->ir->exprs;
    for (const IrExpr *expr = exprs; expr < exprs + function->ir->expr_count; expr++)
        if (expr->kind == IR_FIELD && function->unit->fields[expr->right] == field) return true;
    return false;
}

bool function_names_global(const Function *function, const Symbol *global) {
    for (const IrExpr *expr = function->ir->exprs; expr < function->ir->exprs + function->ir->expr_count;
         expr++)
        if (expr->kind == IR_GLOBAL && function->unit->symbols[expr->left] == global) return true;
    return false;
}

const Record *function_class(const Function *function) {
    IrId record =
        function->ir->parameter_count ? function->ir->variables[IR_FIRST_PARAMETER].record : IR_NONE;
    return record == IR_NONE ? NULL : function->unit->records[record];
}
