// A key is a digest of names. Releases that do the same have one key, since nothing tells them apart.
#include "engine/summary/keys.h"
#include "engine/link/containers.h"

struct Directory {
    GHashTable *entities; // by Digest
};

static void add_function(Digest *key, const Function *function) {
    digest_add_text(key, function->unit->ir->files[0]);
    if (function->ir->symbol != IR_NONE)
        digest_add_text(key, function->unit->ir->symbols[function->ir->symbol].key);
}

static void add_release(Digest *key, const Effect *release) {
    digest_add_number(key, release->only_on_success);
    for (uint32_t i = 0; i < release->family_count; i++) digest_add_text(key, release->families[i]->id);
}

Digest key_of(KeyKind kind, const void *entity) {
    if (!entity) return (Digest){0};
    Digest key = {kind, 1};
    switch (kind) {
    case KEY_FUNCTION: add_function(&key, entity); break;
    case KEY_SYMBOL:
        digest_add_text(&key, ((const Symbol *)entity)->home);
        digest_add_text(&key, ((const Symbol *)entity)->key);
        break;
    case KEY_RECORD: digest_add_text(&key, ((const Record *)entity)->key); break;
    case KEY_FIELD: digest_add_text(&key, ((const Field *)entity)->key); break;
    case KEY_FAMILY: digest_add_text(&key, ((const Family *)entity)->id); break;
    case KEY_EFFECT: add_release(&key, entity); break;
    case KEY_MODEL: digest_add_text(&key, ((const Model *)entity)->name); break;
    }
    return key;
}

static guint hash_key(const void *key) { return (guint)((const Digest *)key)->low; }
static gboolean are_equal_keys(const void *a, const void *b) {
    return digest_equal(*(const Digest *)a, *(const Digest *)b);
}

static void enter(Directory *directory, KeyKind kind, const void *entity) {
    Digest key = key_of(kind, entity);
    g_hash_table_insert(directory->entities, g_memdup2(&key, sizeof key), (void *)entity);
}

static void enter_effect(Directory *directory, const Effect *effect) {
    if (effect->kind == EFFECT_RELEASE) enter(directory, KEY_EFFECT, effect);
    for (uint32_t i = 0; i < effect->family_count; i++) enter(directory, KEY_FAMILY, effect->families[i]);
}

static void enter_model(Directory *directory, const Model *model) {
    if (!model) return;
    enter(directory, KEY_MODEL, model);
    for (uint32_t i = 0; i < model->effect_count; i++) enter_effect(directory, &model->effects[i]);
}

static void enter_unit(Directory *directory, const Unit *unit) {
    for (IrId i = 0; i < unit->ir->symbol_count; i++) {
        enter(directory, KEY_SYMBOL, unit->symbols[i]);
        enter_model(directory, unit->symbols[i]->model);
    }
    for (IrId i = 0; i < unit->ir->record_count; i++) enter(directory, KEY_RECORD, unit->records[i]);
    for (IrId i = 0; i < unit->ir->field_count; i++) {
        enter(directory, KEY_FIELD, unit->fields[i]);
        enter_model(directory, unit->fields[i]->model);
    }
}

Directory *directory_new(const Program *program) {
    Directory *directory = g_new(Directory, 1);
    directory->entities = g_hash_table_new_full(hash_key, are_equal_keys, g_free, NULL);
    EACH_FUNCTION(function, program) enter(directory, KEY_FUNCTION, function);
    for (uint32_t i = 0; i < program->unit_count; i++) enter_unit(directory, &program->units[i]);
    const Field *own[] = {&program->unmentioned, &program->duty, &program->loan};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++) enter(directory, KEY_FIELD, own[i]);
    for (guint i = 0; i < program->containers->len; i++)
        enter(directory, KEY_FIELD, &((const Container *)program->containers->pdata[i])->contents);
    enter_effect(directory, program->drop);
    enter_effect(directory, program->drain);
    return directory;
}

void directory_free(Directory *directory) {
    g_hash_table_unref(directory->entities);
    g_free(directory);
}

const void *directory_find(const Directory *directory, Digest key) {
    return g_hash_table_lookup(directory->entities, &key);
}
