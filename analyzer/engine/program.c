// Linking: matches functions, globals, structs and fields across units, and finds what the source says about
// them before any path is followed (constant globals, the targets of indirect calls).
#include "engine/program.h"

#include <string.h>

enum { MAX_KNOWN_TARGETS = 256 };

typedef struct {
    const Unit *unit;
    Symbol *symbol;
    bool is_cxx_namesake; // listed under its plain name, for C files that are built as C++
} Definition;

typedef struct {
    Arena *arena;
    ModelSet *models;
    Program *program;
    GHashTable *records, *fields;
    GHashTable *definitions; // key -> GArray of Definition
    GHashTable *undefined;   // key -> Symbol
    GHashTable *vendored;    // the modelled libraries whose acquiring functions have bodies here
    GHashTable *overrides;   // key of the topmost virtual method -> FunctionList
} Linker;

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

static void add_target(Arena *arena, FunctionList **targets, Function *function) {
    if (!are_too_many(*targets)) function_list_add(arena, targets, function);
}

static Record *link_record(Linker *linker, const IrRecord *ir) {
    Record *record = g_hash_table_lookup(linker->records, ir->key);
    if (record) return record;
    record = ARENA_NEW(linker->arena, Record);
    record->name = ir->name;
    g_hash_table_insert(linker->records, (char *)ir->key, record);
    return record;
}

static Field *link_field(Linker *linker, const Unit *unit, const IrField *ir) {
    const IrRecord *owner = &unit->ir->records[ir->owner];
    const char *identity = *ir->name || ir->record == IR_NONE ? ir->name : unit->ir->records[ir->record].key;
    g_autofree char *key = g_strconcat(owner->key, ".", identity, NULL);
    Field *field = g_hash_table_lookup(linker->fields, key);
    if (field) return field;
    field = ARENA_NEW(linker->arena, Field);
    *field = (Field){.name = ir->name,
                     .owner = unit->records[ir->owner],
                     .shape = ir->shape,
                     .is_number = ir->is_number,
                     .leads_to_reals = ir->leads_to_reals};
    if (ir->record != IR_NONE) field->record = unit->records[ir->record];
    g_autofree char *member = g_strconcat(owner->name, ".", ir->name, NULL);
    if (ir->shape != IR_REAL && !field->record) field->model = model_set_find(linker->models, member);
    if (field->model && !strchr(field->model->name, '.')) field->model = NULL;
    g_hash_table_insert(linker->fields, g_steal_pointer(&key), field);
    return field;
}

static Symbol *new_symbol(Linker *linker, const IrSymbol *ir) {
    Symbol *symbol = ARENA_NEW(linker->arena, Symbol);
    *symbol = (Symbol){.name = ir->name, .is_system = ir->is_system};
    symbol->is_constant = !ir->is_function && ir->is_defined && ir->record == IR_NONE;
    if (!ir->is_function || !ir->is_defined) symbol->model = model_set_find(linker->models, ir->name);
    return symbol;
}

static void add_definition(Linker *linker, const char *key, Definition definition) {
    GArray *all = g_hash_table_lookup(linker->definitions, key);
    if (!all) {
        all = g_array_new(false, false, sizeof(Definition));
        g_hash_table_insert(linker->definitions, (char *)key, all);
    }
    g_array_append_val(all, definition);
}

static void define_symbols(Linker *linker, Unit *unit) {
    for (IrId i = 0; i < unit->ir->symbol_count; i++) {
        const IrSymbol *ir = &unit->ir->symbols[i];
        if (!ir->is_defined && !ir->is_internal) continue;
        unit->symbols[i] = new_symbol(linker, ir);
        if (ir->is_internal) continue;
        const Model *model = ir->is_function ? model_set_find(linker->models, ir->name) : NULL;
        if (model_has_effect(model, EFFECT_ACQUIRE))
            g_hash_table_add(linker->vendored, (void *)model->library);
        add_definition(linker, ir->key, (Definition){unit, unit->symbols[i], false});
        if (ir->is_function && strcmp(ir->key, ir->name) != 0 && !strchr(ir->name, ':'))
            add_definition(linker, ir->name, (Definition){unit, unit->symbols[i], true});
    }
}

static void define_functions(Linker *linker, const Unit *unit) {
    for (IrId i = 0; i < unit->ir->function_count; i++) {
        const IrFunction *ir = &unit->ir->functions[i];
        Function *function = &linker->program->functions[linker->program->function_count];
        *function =
            (Function){.ir = ir, .unit = unit, .name = "", .index = linker->program->function_count++};
        if (ir->symbol == IR_NONE) continue;
        const IrSymbol *symbol = &unit->ir->symbols[ir->symbol];
        function->name = symbol->name;
        function->is_main = strcmp(symbol->name, "main") == 0;
        if (unit->symbols[ir->symbol]) unit->symbols[ir->symbol]->function = function;
        const char *topmost = symbol->overrides ? symbol->overrides : symbol->key;
        FunctionList *overrides = g_hash_table_lookup(linker->overrides, topmost);
        if (!symbol->overrides) continue;
        add_target(linker->arena, &overrides, function);
        g_hash_table_insert(linker->overrides, (char *)topmost, overrides);
    }
}

static void add_unit(Linker *linker, Unit *unit, const IrUnit *ir) {
    *unit = (Unit){ir, ARENA_ARRAY(linker->arena, Symbol *, ir->symbol_count),
                   ARENA_ARRAY(linker->arena, Field *, ir->field_count),
                   ARENA_ARRAY(linker->arena, Record *, ir->record_count)};
    for (IrId i = 0; i < ir->record_count; i++) unit->records[i] = link_record(linker, &ir->records[i]);
    for (IrId i = 0; i < ir->field_count; i++) unit->fields[i] = link_field(linker, unit, &ir->fields[i]);
    define_symbols(linker, unit);
    define_functions(linker, unit);
}

// The length of the path of the innermost folder that holds both files.
static size_t shared_folder(const char *a, const char *b) {
    size_t length = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        if (a[i] == '/') length = i + 1;
    return length;
}

// A header's function, or a tentative definition in it, is defined once in each unit that includes it.
static bool are_copies(const Symbol *a, const Symbol *b) {
    if (!a->function || !b->function) return !a->function && !b->function;
    Location here = ir_location(a->function->unit->ir, a->function->ir->span);
    Location there = ir_location(b->function->unit->ir, b->function->ir->span);
    return here.line == there.line && strcmp(here.path, there.path) == 0;
}

static bool is_exported_function(const IrSymbol *ir) {
    return ir->is_function && ir->is_defined && !ir->is_internal;
}

bool units_are_rivals(const Unit *a, const Unit *b) {
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    for (IrId i = 0; i < a->ir->symbol_count; i++)
        if (is_exported_function(&a->ir->symbols[i]))
            g_hash_table_insert(defined, (char *)a->ir->symbols[i].key, a->symbols[i]);
    for (IrId i = 0; i < b->ir->symbol_count; i++) {
        const Symbol *other = g_hash_table_lookup(defined, b->ir->symbols[i].key);
        if (other && is_exported_function(&b->ir->symbols[i]) && !are_copies(other, b->symbols[i]))
            return true;
    }
    return false;
}

// Nearer is better, then the same folder rather than one below it, then the same linkage.
static size_t rank_of(const Definition *definition, const char *caller) {
    const char *path = definition->unit->ir->files[0];
    size_t shared = shared_folder(path, caller);
    return (4 * shared) + (strchr(path + shared, '/') ? 0 : 2) + !definition->is_cxx_namesake;
}

static Symbol *nearest_definition(const GArray *all, const char *caller, bool takes_namesakes) {
    Symbol *found = NULL;
    size_t best = 0;
    for (guint i = 0; all && i < all->len; i++) {
        const Definition *definition = &g_array_index(all, Definition, i);
        size_t rank = definition->is_cxx_namesake && !takes_namesakes ? 0 : rank_of(definition, caller);
        if (rank > best)
            found = definition->symbol;
        else if (found && rank == best && !are_copies(found, definition->symbol))
            found = NULL;
        best = MAX(best, rank);
    }
    // Which of several globals is meant cannot be told, so none of them is known to stay constant.
    for (guint i = 0; all && all->len > 1 && i < all->len; i++)
        g_array_index(all, Definition, i).symbol->is_constant = false;
    return found;
}

// A library that comes with its source is still best known by its model, except to its own files.
static bool is_user_of_vendored(const Linker *linker, const Unit *unit, const Model *model) {
    if (!model || !g_hash_table_contains(linker->vendored, model->library)) return false;
    for (const IrSymbol *own = unit->ir->symbols; own < unit->ir->symbols + unit->ir->symbol_count; own++) {
        const Model *other = own->is_function && own->is_defined && !own->is_internal
                                 ? model_set_find(linker->models, own->name)
                                 : NULL;
        if (other && other->effect_count && other->library == model->library) return false;
    }
    return true;
}

static Symbol *resolve(Linker *linker, const Unit *unit, const IrSymbol *ir) {
    const GArray *all = g_hash_table_lookup(linker->definitions, ir->key);
    const Model *model = all && ir->is_function ? model_set_find(linker->models, ir->name) : NULL;
    if (is_user_of_vendored(linker, unit, model)) all = NULL;
    Symbol *symbol = nearest_definition(all, unit->ir->files[0], !ir->is_system && !model);
    if (!symbol) symbol = g_hash_table_lookup(linker->undefined, ir->key);
    if (symbol) return symbol;
    symbol = new_symbol(linker, ir);
    g_hash_table_insert(linker->undefined, (char *)ir->key, symbol);
    return symbol;
}

static void resolve_symbols(Linker *linker, const Unit *unit) {
    for (IrId i = 0; i < unit->ir->symbol_count; i++) {
        const IrSymbol *ir = &unit->ir->symbols[i];
        if (!unit->symbols[i]) unit->symbols[i] = resolve(linker, unit, ir);
        Symbol *symbol = unit->symbols[i];
        if (!ir->is_function || symbol->targets) continue;
        FunctionList *list = g_hash_table_lookup(linker->overrides, ir->overrides ? ir->overrides : ir->key);
        if (list && symbol->function) function_list_add(linker->arena, &symbol->targets, symbol->function);
        for (; list; list = list->next) function_list_add(linker->arena, &symbol->targets, list->function);
    }
}

static void apply_annotations(Linker *linker, const Unit *unit) {
    const IrUnit *ir = unit->ir;
    g_autofree const char **texts = g_new(const char *, ir->annotation_count);
    g_autofree int *parameters = g_new(int, ir->annotation_count);
    for (IrId first = 0; first < ir->annotation_count; first++) {
        Symbol *symbol = unit->symbols[ir->annotations[first].symbol];
        uint32_t count = 0;
        for (IrId i = 0; i < ir->annotation_count; i++) {
            const IrAnnotation *annotation = &ir->annotations[i];
            if (unit->symbols[annotation->symbol] != symbol) continue;
            texts[count] = annotation->text;
            parameters[count++] =
                annotation->parameter == IR_NONE ? MODEL_RESULT : (int)annotation->parameter;
        }
        const Model *model = model_set_annotated(linker->models, symbol->name, texts, parameters, count);
        if (model) symbol->model = model;
    }
}

// Steps out of array elements, since all the elements of a table share its targets.
static const IrExpr *whole_place(const IrFunction *ir, IrId address) {
    const IrExpr *expr = &ir->exprs[address];
    while (expr->kind == IR_ELEMENT || expr->kind == IR_DECAY) expr = &ir->exprs[expr->left];
    return expr;
}

Field *place_field(const Function *function, IrId address) {
    const IrExpr *place = whole_place(function->ir, address);
    return place->kind == IR_FIELD ? function->unit->fields[place->right] : NULL;
}

static FunctionList **targets_at(const Function *function, IrId address) {
    const IrExpr *place = whole_place(function->ir, address);
    if (place->kind == IR_FIELD) return &function->unit->fields[place->right]->targets;
    return place->kind == IR_GLOBAL ? &function->unit->symbols[place->left]->targets : NULL;
}

Symbol *call_symbol(const Function *caller, const IrInstruction *call) {
    if (call->kind != IR_CALL) return NULL;
    const IrExpr *callee = &caller->ir->exprs[call->value];
    return callee->kind == IR_FUNCTION ? caller->unit->symbols[callee->left] : NULL;
}

static const FunctionList *all_targets(const Function *caller, const IrInstruction *call) {
    const Symbol *symbol = call_symbol(caller, call);
    if (symbol) return call->is_virtual ? symbol->targets : NULL;
    const IrExpr *callee = &caller->ir->exprs[call->value];
    FunctionList **targets = callee->kind == IR_LOAD ? targets_at(caller, callee->left) : NULL;
    return targets ? *targets : NULL;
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

static void note_stored_function(Arena *arena, const Function *function, const IrInstruction *assignment) {
    const IrExpr *value = &function->ir->exprs[assignment->value];
    FunctionList **targets = value->kind == IR_FUNCTION ? targets_at(function, assignment->target) : NULL;
    Function *stored = targets ? function->unit->symbols[value->left]->function : NULL;
    if (stored) add_target(arena, targets, stored);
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

static void note_recalls(const Program *program, const Model *model) {
    for (uint32_t i = 0; model && i < model->effect_count; i++)
        if (model->effects[i].kind == EFFECT_RECALL && model->effects[i].slot)
            g_hash_table_add(program->recalled_slots,
                             GSIZE_TO_POINTER(program_slot_number(model->effects[i].slot)));
}

// A global stays constant only while its address is used for nothing but loads.
static void scan_function(const Program *program, const Function *function) {
    const IrFunction *ir = function->ir;
    for (const IrExpr *expr = ir->exprs; expr < ir->exprs + ir->expr_count; expr++) {
        if (expr->kind >= IR_FIELD && expr->kind != IR_LOAD) note_exposed(function, expr->left);
    }
    for (IrId i = 0; i < ir->argument_count; i++) note_exposed(function, ir->arguments[i].value);
    for (const IrInstruction *at = ir->instructions; at < ir->instructions + ir->instruction_count; at++) {
        if (at->kind == IR_CALL) note_exposed(function, at->target);
        note_recalls(program, call_model(function, at));
        if (at->kind != IR_ASSIGN || note_initial_value(function, at)) continue;
        note_exposed(function, at->target);
        note_exposed(function, at->value);
        note_stored_function(program->arena, function, at);
    }
}

// Without a `main`, files that are not at hand may write any global that they can name.
static void distrust_public_globals(const Program *program, const Unit *units, size_t unit_count) {
    for (uint32_t i = 0; i < program->function_count; i++)
        if (program->functions[i].is_main) return;
    for (const Unit *unit = units; unit < units + unit_count; unit++)
        for (IrId i = 0; i < unit->ir->symbol_count; i++)
            if (!unit->ir->symbols[i].is_internal) unit->symbols[i]->is_constant = false;
}

static Program *new_program(Arena *arena, IrUnit *const *units, size_t unit_count) {
    size_t function_count = 0;
    for (size_t i = 0; i < unit_count; i++) function_count += units[i]->function_count;
    Program *program = ARENA_NEW(arena, Program);
    *program = (Program){.arena = arena,
                         .functions = ARENA_ARRAY(arena, Function, function_count),
                         .references = {.name = "", .is_count = true},
                         .held = {.name = ""},
                         .duty = {.name = ""},
                         .loan = {.name = "", .is_loan = true},
                         .recalled_slots = g_hash_table_new(NULL, NULL)};
    return program;
}

Program *program_link(Arena *arena, IrUnit *const *irs, size_t unit_count, ModelSet *models) {
    g_autoptr(GHashTable) records = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) definitions =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) undefined = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) overrides = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) vendored = g_hash_table_new(NULL, NULL);
    Program *program = new_program(arena, irs, unit_count);
    Linker linker = {arena, models, program, records, fields, definitions, undefined, vendored, overrides};
    Unit *units = ARENA_ARRAY(arena, Unit, unit_count);
    for (size_t i = 0; i < unit_count; i++) add_unit(&linker, &units[i], irs[i]);
    for (size_t i = 0; i < unit_count; i++) resolve_symbols(&linker, &units[i]);
    for (size_t i = 0; i < unit_count; i++) apply_annotations(&linker, &units[i]);
    for (uint32_t i = 0; i < program->function_count; i++) scan_function(program, &program->functions[i]);
    distrust_public_globals(program, units, unit_count);
    return program;
}
