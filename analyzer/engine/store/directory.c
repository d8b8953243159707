// A key is a digest of names. Namesakes get further keys in the order in which they are met.
#include "engine/store/directory.h"

#include "engine/link/containers.h"

struct Directory {
    Arena *arena;
    GPtrArray *entities;
    GHashTable *by_address, *by_key;
    GHashTable *files; // from a path to an array of the functions there, by line
};

static Digest named(const char *first, const char *second) {
    Digest key = {0};
    digest_add_text(&key, first);
    digest_add_text(&key, second);
    return key;
}

static const Entity *enter(Directory *directory, EntityKind kind, const void *address, Digest key) {
    Entity *entity = ARENA_NEW(directory->arena, Entity);
    digest_add_number(&key, kind);
    while (directory_find(directory, key)) digest_add_number(&key, 0);
    *entity = (Entity){key, address, kind, directory->entities->len};
    g_ptr_array_add(directory->entities, entity);
    g_hash_table_insert(directory->by_address, (void *)address, entity);
    g_hash_table_insert(directory->by_key, &entity->key, entity);
    return entity;
}

static bool is_new(const Directory *directory, const void *address) {
    return address && !directory_of(directory, address);
}

static void enter_effect(Directory *directory, const Effect *effect, Digest key) {
    if (is_new(directory, effect)) enter(directory, ENTITY_EFFECT, effect, key);
    for (uint32_t i = 0; i < effect->family_count; i++)
        for (const Family *family = effect->families[i]; is_new(directory, family); family = family->source)
            enter(directory, ENTITY_FAMILY, family, named(family->id, NULL));
}

static void enter_model(Directory *directory, const Model *model, const char *user) {
    if (!is_new(directory, model)) return;
    Digest key = enter(directory, ENTITY_MODEL, model, named(model->name, user))->key;
    for (uint32_t i = 0; i < model->effect_count; i++) {
        digest_add_number(&key, i);
        enter_effect(directory, &model->effects[i], key);
    }
}

static void enter_field(Directory *directory, const Field *field) {
    if (!is_new(directory, field)) return;
    enter(directory, ENTITY_FIELD, field, named(field->key, NULL));
    enter_model(directory, field->model, field->key);
}

static void enter_unit(Directory *directory, const Unit *unit) {
    for (IrId i = 0; i < unit->ir->symbol_count; i++) {
        const Symbol *symbol = unit->symbols[i];
        if (!is_new(directory, symbol)) continue;
        enter(directory, ENTITY_SYMBOL, symbol, named(symbol->home, symbol->key));
        enter_model(directory, symbol->model, symbol->key);
    }
    for (IrId i = 0; i < unit->ir->record_count; i++)
        if (is_new(directory, unit->records[i]))
            enter(directory, ENTITY_RECORD, unit->records[i], named(unit->records[i]->key, NULL));
    for (IrId i = 0; i < unit->ir->field_count; i++) enter_field(directory, unit->fields[i]);
}

static void enter_function(Directory *directory, const Function *function) {
    const IrUnit *unit = function->unit->ir;
    const char *key = function->ir->symbol == IR_NONE ? NULL : unit->symbols[function->ir->symbol].key;
    enter(directory, ENTITY_FUNCTION, function, named(unit->files[0], key));
    if (!function->ir->span.line) return;
    const char *path = ir_location(unit, function->ir->span).path;
    GPtrArray *functions = g_hash_table_lookup(directory->files, path);
    if (!functions) g_hash_table_insert(directory->files, (char *)path, functions = g_ptr_array_new());
    g_ptr_array_add(functions, (void *)function);
}

static uint32_t line_of(const void *function) { return ((const Function *)function)->ir->span.line; }

static int compare_lines(const void *left, const void *right) {
    uint32_t a = line_of(*(void *const *)left), b = line_of(*(void *const *)right);
    return (a > b) - (a < b);
}

static void sort_file(G_GNUC_UNUSED void *path, void *functions, G_GNUC_UNUSED void *context) {
    g_ptr_array_sort(functions, compare_lines); // stable
}

Directory *directory_new(const Program *program) {
    Arena *arena = arena_new();
    Directory *directory = ARENA_NEW(arena, Directory);
    *directory = (Directory){
        arena, g_ptr_array_new(), g_hash_table_new(NULL, NULL), g_hash_table_new(digest_hash, digests_match),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    EACH_FUNCTION(function, program) enter_function(directory, function);
    g_hash_table_foreach(directory->files, sort_file, NULL);
    enter_effect(directory, program->drop, named("drop", NULL));
    enter_effect(directory, program->drain, named("drain", NULL));
    const Field *own[] = {&program->unmentioned, &program->duty, &program->loan};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++) enter_field(directory, own[i]);
    for (uint32_t i = 0; i < program->unit_count; i++) enter_unit(directory, &program->units[i]);
    for (guint i = 0; i < program->containers->len; i++)
        enter_field(directory, &((const Container *)program->containers->pdata[i])->contents);
    return directory;
}

void directory_free(Directory *directory) {
    g_ptr_array_unref(directory->entities);
    g_hash_table_unref(directory->by_address);
    g_hash_table_unref(directory->by_key);
    g_hash_table_unref(directory->files);
    arena_free(directory->arena);
}

uint32_t directory_count(const Directory *directory) { return directory->entities->len; }

const Entity *directory_at(const Directory *directory, uint32_t index) {
    return directory->entities->pdata[index];
}

const Entity *directory_of(const Directory *directory, const void *address) {
    return g_hash_table_lookup(directory->by_address, address);
}

const Entity *directory_find(const Directory *directory, Digest key) {
    return g_hash_table_lookup(directory->by_key, &key);
}

Stretch directory_stretch(const Directory *directory, const char *path, uint32_t line) {
    const GPtrArray *functions = path ? g_hash_table_lookup(directory->files, path) : NULL;
    guint count = functions ? functions->len : 0, above = 0; // those that start at the line or before
    for (guint end = count; above < end;) {
        guint middle = (above + end) / 2;
        if (line_of(functions->pdata[middle]) <= line)
            above = middle + 1;
        else
            end = middle;
    }
    const Function *function = above ? functions->pdata[above - 1] : NULL;
    return (Stretch){function, function ? line_of(function) : 0,
                     above < count ? line_of(functions->pdata[above]) : UINT32_MAX};
}
