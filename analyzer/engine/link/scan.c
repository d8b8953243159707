// One pass over every function's instructions.
#include "engine/link/scan.h"

static void note_stored_function(Arena *arena, const Function *function, const IrInstruction *assignment) {
    const IrExpr *value = &function->ir->exprs[assignment->value];
    FunctionList **targets = value->kind == IR_FUNCTION ? place_targets(function, assignment->target) : NULL;
    Function *stored = targets ? function->unit->symbols[value->left]->function : NULL;
    if (!stored) return;
    stored->is_stored = true;
    function_list_add_target(arena, targets, stored);
}

static void note_exposed(const Function *function, IrId id) {
    if (id == IR_NONE || function->ir->exprs[id].kind != IR_GLOBAL) return;
    function->unit->symbols[function->ir->exprs[id].left]->is_constant = false;
}

static bool note_initial_value(const Function *function, const IrInstruction *assignment) {
    const IrExpr *target = &function->ir->exprs[assignment->target];
    const IrExpr *value = &function->ir->exprs[assignment->value];
    if (function->ir->role != IR_INITIALIZER || target->kind != IR_GLOBAL || value->kind != IR_CONSTANT)
        return false;
    function->unit->symbols[target->left]->initial = value->value;
    return true;
}

// A table of functions is what its initializer makes it, unless code sets the pointers of such a struct.
static void note_entry(Arena *arena, const Function *function, const IrInstruction *assignment) {
    const IrExpr *target = &function->ir->exprs[assignment->target];
    const IrExpr *value = &function->ir->exprs[assignment->value];
    Record *whole =
        value->shape == IR_AGGREGATE ? (Record *)place_record(function, assignment->target) : NULL;
    bool is_initializer = function->ir->role == IR_INITIALIZER;
    if (whole && (!is_initializer || value->kind == IR_LOAD)) whole->is_assigned = true;
    const Field *field = target->kind == IR_FIELD ? function->unit->fields[target->right] : NULL;
    if (!field || !field->owner || field->shape != IR_POINTER) return;
    field->owner->is_assigned |= !is_initializer;
    const IrExpr *global = &function->ir->exprs[target->left];
    if (!is_initializer || global->kind != IR_GLOBAL || (value->kind == IR_CONSTANT && !value->value)) return;
    Symbol *table = function->unit->symbols[global->left];
    TableEntry entry = {field, value->kind == IR_FUNCTION ? function->unit->symbols[value->left] : NULL,
                        table->entries};
    table->entries = arena_copy(arena, &entry, sizeof entry);
    table->is_table |= entry.function != NULL;
}

static void note_slots(const Program *program, const Model *model) {
    for (uint32_t i = 0; model && i < model->effect_count; i++) {
        const Effect *effect = &model->effects[i];
        if (!effect->slot) continue;
        void *slot = GSIZE_TO_POINTER(program_slot_number(effect->slot));
        if (effect->kind == EFFECT_RECALL) g_hash_table_add(program->recalled_slots, slot);
        if (effect->only_contents) g_hash_table_add(program->contents_slots, slot);
    }
}

static void note_setter(Arena *arena, const Function *function, const IrInstruction *assignment) {
    Field *field = place_field(function, assignment->target);
    const IrExpr *value = &function->ir->exprs[assignment->value];
    if (field && function->ir->role == IR_CONSTRUCTOR && value->kind == IR_LOAD)
        field->is_given_at_birth |= function->ir->exprs[value->left].kind == IR_VARIABLE;
    if (!field || field->shape != IR_INTEGER || (field->setters && field->setters->function == function))
        return;
    FunctionList setter = {(Function *)function, field->setters};
    field->setters = arena_copy(arena, &setter, sizeof setter);
}

static void note_passed_functions(Arena *arena, const Function *caller, const IrInstruction *call) {
    const Symbol *symbol = call_symbol(caller, call);
    Function *callee = symbol ? symbol->function : NULL;
    for (uint32_t i = 0; callee && i < MIN(call->argument_count, callee->ir->parameter_count); i++) {
        const IrExpr *value = &caller->ir->exprs[caller->ir->arguments[call->first_argument + i].value];
        Function *passed = value->kind == IR_FUNCTION ? caller->unit->symbols[value->left]->function : NULL;
        if (!passed) {
            callee->open_parameters |= argument_bit((int)i);
            continue;
        }
        if (!callee->parameter_targets)
            callee->parameter_targets = ARENA_ARRAY(arena, FunctionList *, callee->ir->parameter_count);
        function_list_add_target(arena, &callee->parameter_targets[i], passed);
    }
}

static void note_assigned_parameter(const Function *function, const IrInstruction *assignment) {
    const IrExpr *target = &function->ir->exprs[assignment->target];
    if (target->kind == IR_VARIABLE && target->left <= function->ir->parameter_count)
        ((Function *)function)->open_parameters |= argument_bit((int)target->left - IR_FIRST_PARAMETER);
}

static void note_argument(const Function *function, IrId value) {
    const IrExpr *argument = &function->ir->exprs[value];
    Function *callback =
        argument->kind == IR_FUNCTION ? function->unit->symbols[argument->left]->function : NULL;
    if (callback) callback->is_handed_out = true;
    note_exposed(function, value);
}

// A global stays constant only while its address is used for nothing but loads.
static void scan_function(const Program *program, const Function *function) {
    const IrFunction *ir = function->ir;
    for (const IrExpr *expr = ir->exprs; expr < ir->exprs + ir->expr_count; expr++) {
        if (expr->kind >= IR_FIELD && expr->kind != IR_LOAD) note_exposed(function, expr->left);
        Field *field = expr->kind == IR_FIELD ? function->unit->fields[expr->right] : NULL;
        if (field && !field->is_named_outside)
            field->is_named_outside = !function_is_method_of(function, field->owner);
        if (expr->kind == IR_DECAY && ir->exprs[expr->left].kind == IR_FIELD)
            function->unit->fields[ir->exprs[expr->left].right]->is_array = true;
    }
    for (IrId i = 0; i < ir->argument_count; i++) note_argument(function, ir->arguments[i].value);
    for (const IrInstruction *at = ir->instructions; at < ir->instructions + ir->instruction_count; at++) {
        if (at->kind == IR_CALL) note_exposed(function, at->target);
        note_slots(program, call_model(function, at));
        note_passed_functions(program->arena, function, at);
        if (at->kind != IR_ASSIGN || note_initial_value(function, at)) continue;
        note_exposed(function, at->target);
        note_exposed(function, at->value);
        note_stored_function(program->arena, function, at);
        note_setter(program->arena, function, at);
        note_entry(program->arena, function, at);
        note_assigned_parameter(function, at);
    }
}

// A function stores its parameter, as one that records an operation does with the derivative.
static void note_stored_parameter(Arena *arena, const Function *function, const IrInstruction *assignment) {
    const IrExpr *value = &function->ir->exprs[assignment->value];
    FunctionList **targets = value->kind == IR_LOAD ? place_targets(function, assignment->target) : NULL;
    for (const FunctionList *passed = targets ? parameter_targets(function, value->left) : NULL; passed;
         passed = passed->next)
        function_list_add_target(arena, targets, passed->function);
}

// Without a `main`, files that are not at hand may write any global that they can name.
static void distrust_public_globals(const Program *program) {
    for (uint32_t i = 0; i < program->function_count; i++)
        if (program->functions[i].is_main) return;
    for (const Unit *unit = program->units; unit < program->units + program->unit_count; unit++)
        for (IrId i = 0; i < unit->ir->symbol_count; i++)
            if (!unit->ir->symbols[i].is_internal) unit->symbols[i]->is_constant = false;
}

void program_scan(const Program *program) {
    EACH_FUNCTION(function, program) scan_function(program, function);
    EACH_FUNCTION(function, program) EACH_INSTRUCTION(at, function) {
        if (function->parameter_targets && at->kind == IR_ASSIGN)
            note_stored_parameter(program->arena, function, at);
    }
    distrust_public_globals(program);
}
