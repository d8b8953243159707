// A name is looked up in its own file, and then the definition that is nearest in the tree of folders wins.
#include "engine/link/linker.h"

#include "engine/link/containers.h"
#include "engine/link/copies.h"
#include "engine/link/order.h"
#include "engine/link/pools.h"
#include "engine/link/scan.h"

#include <string.h>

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
    GHashTable *contested;   // those keys of which some override has several definitions
} Linker;

static Record *link_record(Linker *linker, const IrRecord *ir) {
    Record *record = g_hash_table_lookup(linker->records, ir->key);
    if (record) return record;
    record = ARENA_NEW(linker->arena, Record);
    *record = (Record){.key = ir->key, .name = ir->name};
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
    *field = (Field){.key = arena_strdup(linker->arena, key),
                     .name = ir->name,
                     .owner = unit->records[ir->owner],
                     .shape = ir->shape,
                     .kind = ir->kind,
                     .is_number = ir->is_number,
                     .leads_to_reals = ir->leads_to_reals};
    if (ir->record != IR_NONE) field->record = unit->records[ir->record];
    g_autofree char *member = g_strconcat(owner->name, ".", ir->name, NULL);
    if (ir->shape != IR_REAL && !field->record) field->model = model_set_find(linker->models, member);
    if (field->model && !strchr(field->model->name, '.')) field->model = NULL;
    g_hash_table_insert(linker->fields, (char *)field->key, field);
    return field;
}

static Symbol *new_symbol(Linker *linker, const IrSymbol *ir) {
    Symbol *symbol = ARENA_NEW(linker->arena, Symbol);
    *symbol = (Symbol){.key = ir->key,
                       .name = ir->name,
                       .is_system = ir->is_system,
                       .is_internal = ir->is_internal,
                       .only_throws = ir->only_throws,
                       .is_guessed = ir->is_guessed};
    symbol->is_constant = !ir->is_function && ir->is_defined && ir->record == IR_NONE;
    if (ir->only_throws) return symbol;
    if (!ir->is_function || !ir->is_defined) symbol->model = model_set_find(linker->models, ir->name);
    if (ir->is_function && !symbol->model)
        symbol->never_waits = model_set_never_waits(linker->models, ir->name);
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
        unit->symbols[i]->home = unit->ir->files[0];
        if (ir->is_internal) continue;
        const Model *model = ir->is_function ? model_set_find(linker->models, ir->name) : NULL;
        if (model && model_has_effect(model, EFFECT_ACQUIRE))
            g_hash_table_add(linker->vendored, (void *)model->library);
        add_definition(linker, ir->key, (Definition){unit, unit->symbols[i], false});
        if (ir->is_function && !ir->only_throws && strcmp(ir->key, ir->name) != 0 && !strchr(ir->name, ':'))
            add_definition(linker, ir->name, (Definition){unit, unit->symbols[i], true});
    }
}

static void define_function(Function *function) {
    Symbol *linked = (Symbol *)function_symbol(function);
    if (linked) linked->function = function;
}

// The key of the topmost method that it overrides, or NULL.
static const char *overridden_by(const Function *function) {
    return function->ir->symbol == IR_NONE ? NULL
                                           : function->unit->ir->symbols[function->ir->symbol].overrides;
}

static void note_override(Linker *linker, Function *function) {
    const char *topmost = overridden_by(function);
    if (!topmost) return;
    FunctionList *overrides = g_hash_table_lookup(linker->overrides, topmost);
    function_list_add_target(linker->arena, &overrides, function);
    g_hash_table_insert(linker->overrides, (char *)topmost, overrides);
}

static void note_uses_of_record(Linker *linker, const Unit *unit, IrId id) {
    const IrRecord *ir = &unit->ir->records[id];
    Record *record = unit->records[id];
    record->is_made |= ir->is_made;
    record->is_deleted |= ir->is_deleted;
    if (ir->bare_base != IR_NONE) record->bare_base = unit->records[ir->bare_base];
    linker->program->has_bare_bases |= record->bare_base != NULL;
}

static void add_unit(Linker *linker, Unit *unit, const IrUnit *ir) {
    *unit = (Unit){.ir = ir,
                   .symbols = ARENA_ARRAY(linker->arena, Symbol *, ir->symbol_count),
                   .fields = ARENA_ARRAY(linker->arena, Field *, ir->field_count),
                   .records = ARENA_ARRAY(linker->arena, Record *, ir->record_count),
                   .functions = ARENA_ARRAY(linker->arena, Function *, ir->function_count)};
    for (IrId i = 0; i < ir->record_count; i++) unit->records[i] = link_record(linker, &ir->records[i]);
    for (IrId i = 0; i < ir->record_count; i++) note_uses_of_record(linker, unit, i);
    for (IrId i = 0; i < ir->field_count; i++) unit->fields[i] = link_field(linker, unit, &ir->fields[i]);
    define_symbols(linker, unit);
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
    return functions_stand_together(a->function, b->function);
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

// NULL if they are different things, so that the name is ambiguous.
static Symbol *first_of_copies(Symbol *a, Symbol *b) {
    if (!are_copies(a, b)) return NULL;
    return a->function && b->function < a->function ? b : a;
}

static Symbol *nearest_definition(const GArray *all, const char *caller, bool takes_namesakes) {
    Symbol *found = NULL;
    size_t best = 0;
    for (guint i = 0; all && i < all->len; i++) {
        const Definition *definition = &g_array_index(all, Definition, i);
        size_t rank = definition->is_cxx_namesake && !takes_namesakes ? 0 : rank_of(definition, caller);
        if (rank > best)
            found = definition->symbol;
        else if (found && rank == best)
            found = first_of_copies(found, definition->symbol);
        best = MAX(best, rank);
    }
    return found;
}

// A library that comes with its source is still best known by its model, except to its own files.
// A model with no effects says only that the function borrows, which its body knows better.
static bool is_user_of_vendored(const Linker *linker, const Unit *unit, const Model *model) {
    if (!model || !model->effect_count || !g_hash_table_contains(linker->vendored, model->library))
        return false;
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
    // Which of several globals is meant cannot be told, so none of them is known to stay constant.
    for (guint i = 0; all && all->len > 1 && i < all->len; i++)
        g_array_index(all, Definition, i).symbol->is_constant = false;
    Symbol *symbol = nearest_definition(all, unit->ir->files[0], !ir->is_system && !model);
    if (!symbol) symbol = g_hash_table_lookup(linker->undefined, ir->key);
    if (symbol) return symbol;
    symbol = new_symbol(linker, ir);
    g_hash_table_insert(linker->undefined, (char *)ir->key, symbol);
    return symbol;
}

static const GArray *definitions_of(const Linker *linker, const Function *function) {
    return g_hash_table_lookup(linker->definitions, function_symbol(function)->key);
}

static void note_contested(Linker *linker, const Function *function) {
    const char *topmost = overridden_by(function);
    const GArray *all = topmost ? definitions_of(linker, function) : NULL;
    for (guint i = 0; all && i < all->len; i++) {
        const Symbol *other = g_array_index(all, Definition, i).symbol;
        if (other->function && !are_copies(other, function_symbol(function)))
            g_hash_table_add(linker->contested, (char *)topmost);
    }
}

// It belongs to another program in the same tree, since a nearer file defines the same method.
static bool is_shadowed(const Linker *linker, const Function *override, const char *from) {
    const Symbol *nearest = nearest_definition(definitions_of(linker, override), from, false);
    return nearest && nearest->function && !are_copies(nearest, function_symbol(override));
}

// Takes the end of a list, and returns its new end.
static FunctionList **append_function(Arena *arena, FunctionList **end, Function *function) {
    function_list_add(arena, end, function);
    return &(*end)->next;
}

// Where overrides are contested, each unit gets a symbol of its own for a method that has no body.
static void link_overrides(Linker *linker, const Unit *unit, IrId id) {
    const IrSymbol *ir = &unit->ir->symbols[id];
    const char *topmost = ir->overrides ? ir->overrides : ir->key;
    const FunctionList *list = g_hash_table_lookup(linker->overrides, topmost);
    bool is_contested = list && g_hash_table_contains(linker->contested, topmost);
    if (is_contested && !unit->symbols[id]->home) {
        unit->symbols[id] = new_symbol(linker, ir);
        unit->symbols[id]->home = unit->ir->files[0];
    }
    Symbol *symbol = unit->symbols[id];
    FunctionList **end = &symbol->targets;
    if (list && symbol->function) end = append_function(linker->arena, end, symbol->function);
    for (; list; list = list->next)
        if (list->function != symbol->function &&
            (!is_contested || !is_shadowed(linker, list->function, symbol->home)))
            end = append_function(linker->arena, end, list->function);
}

static void resolve_symbols(Linker *linker, Unit *unit) {
    for (IrId i = 0; i < unit->ir->symbol_count; i++) {
        if (!unit->symbols[i]) unit->symbols[i] = resolve(linker, unit, &unit->ir->symbols[i]);
        const Model *model = unit->symbols[i]->model;
        unit->has_per_thread_stream |= model && model->is_per_thread;
    }
}

static void link_methods(Linker *linker, const Unit *unit) {
    for (IrId i = 0; i < unit->ir->symbol_count; i++)
        if (unit->ir->symbols[i].is_function && !unit->symbols[i]->targets) link_overrides(linker, unit, i);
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

static Program *new_program(Arena *arena, size_t unit_count) {
    Program *program = ARENA_NEW(arena, Program);
    *program = (Program){.arena = arena,
                         .units = ARENA_ARRAY(arena, Unit, unit_count),
                         .unit_count = (uint32_t)unit_count,
                         .containers = g_ptr_array_new(),
                         .unmentioned = {.key = "unmentioned", .name = ""},
                         .duty = {.key = "duty", .name = ""},
                         .loan = {.key = "loan", .name = "", .is_loan = true},
                         .contents_slots = g_hash_table_new(NULL, NULL),
                         .recalled_slots = g_hash_table_new(NULL, NULL)};
    program->drop = program_add_family(program, (Family){.id = "reference",
                                                         .noun = "counted object",
                                                         .release = "",
                                                         .is_counted = true,
                                                         .is_pooled = true,
                                                         .is_inferred = true});
    program->drain = program_add_family(
        program,
        (Family){
            .id = "contents", .noun = "container", .release = "", .is_pooled = true, .is_inferred = true});
    return program;
}

void program_clear(Program *program) {
    g_hash_table_unref(program->recalled_slots);
    g_hash_table_unref(program->contents_slots);
    g_ptr_array_unref(program->containers);
}

Program *program_link(Arena *arena, IrUnit *const *irs, size_t unit_count, ModelSet *models) {
    g_autoptr(GHashTable) records = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) fields = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) definitions =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) undefined = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) overrides = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) vendored = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) contested = g_hash_table_new(g_str_hash, g_str_equal);
    Program *program = new_program(arena, unit_count);
    Linker linker = {arena,       models,    program,  records,   fields,
                     definitions, undefined, vendored, overrides, contested};
    Unit *units = program->units;
    for (size_t i = 0; i < unit_count; i++) add_unit(&linker, &units[i], irs[i]);
    program_order_functions(program);
    for (uint32_t i = 0; i < program->function_count; i++) define_function(&program->functions[i]);
    EACH_FUNCTION(function, program) note_contested(&linker, function);
    for (size_t i = 0; i < unit_count; i++) resolve_symbols(&linker, &units[i]);
    copies_merge(program, contested);
    for (uint32_t i = 0; i < program->function_count; i++) note_override(&linker, &program->functions[i]);
    for (size_t i = 0; i < unit_count; i++) link_methods(&linker, &units[i]);
    for (size_t i = 0; i < unit_count; i++) apply_annotations(&linker, &units[i]);
    program_scan(program);
    containers_find(program);
    pools_find(program);
    return program;
}
