// A subproject is analysed with the libraries that it calls, since its buffers pass through them, and with
// its users, since they may release what it does not. Two programs that only share a library never meet in
// each other's analysis, so they may define the same names.
#include "cli/linkage.h"

// One subproject, as a linker sees it. The last three are sets of Subproject.
typedef struct {
    Subproject *subproject;
    GHashTable *defined, *needed; // keys of symbols
    GHashTable *includes;         // it has read a header of theirs
    GHashTable *compiles;         // that header has code
    GHashTable *libraries;        // itself, and all that it calls, however indirectly
} Module;

static void read_unit(const Run *run, Module *module, const IrUnit *unit) {
    for (IrId i = 0; i < unit->symbol_count; i++) {
        const IrSymbol *symbol = &unit->symbols[i];
        if (symbol->is_internal || symbol->is_system) continue;
        if (symbol->is_defined)
            g_hash_table_add(module->defined, (char *)symbol->key);
        else if (!model_set_find(module->subproject->models, symbol->name))
            g_hash_table_add(module->needed, (char *)symbol->key);
    }
    for (uint32_t i = 0; i < unit->inclusion_count; i++)
        g_hash_table_add(module->includes, run_subproject_of(run, unit->inclusions[i].path));
    for (uint32_t i = 0; i < unit->function_count; i++)
        g_hash_table_add(module->compiles,
                         run_subproject_of(run, ir_location(unit, unit->functions[i].span).path));
}

static Module module_of(const Run *run, Subproject *subproject) {
    Module module = {subproject,
                     g_hash_table_new(g_str_hash, g_str_equal),
                     g_hash_table_new(g_str_hash, g_str_equal),
                     g_hash_table_new(NULL, NULL),
                     g_hash_table_new(NULL, NULL),
                     g_hash_table_new(NULL, NULL)};
    const GPtrArray *units = subproject->project->units;
    for (guint i = 0; i < units->len; i++) read_unit(run, &module, units->pdata[i]);
    g_hash_table_add(module.libraries, subproject);
    return module;
}

static void module_clear(Module *module) {
    GHashTable *sets[] = {module->defined, module->needed, module->includes, module->compiles,
                          module->libraries};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) g_hash_table_unref(sets[i]);
}

// ---- Libraries

static gboolean is_in(void *key, G_GNUC_UNUSED void *value, void *set) {
    return g_hash_table_contains(set, key);
}

// With no header to show it, another program's function is taken only if one of the two holds the other.
static bool may_serve(const Module *library, const Module *user, bool needs_header) {
    if (needs_header) return g_hash_table_contains(user->includes, library->subproject);
    const char *own = user->subproject->root, *other = library->subproject->root;
    return !g_hash_table_contains(library->defined, "main") || path_is_within(own, other) ||
           path_is_within(other, own);
}

// Those whose headers it includes come first, and the rest are asked only for what is still missing.
static void find_libraries(Module *user, const Module *modules, guint count) {
    g_hash_table_foreach_remove(user->needed, is_in, user->defined);
    for (int needs_header = 1; needs_header >= 0; needs_header--) {
        for (const Module *other = modules; other < modules + count; other++)
            if (may_serve(other, user, needs_header) &&
                g_hash_table_find(user->needed, is_in, other->defined))
                g_hash_table_add(user->libraries, other->subproject);
        for (const Module *other = modules; other < modules + count; other++)
            if (g_hash_table_contains(user->libraries, other->subproject))
                g_hash_table_foreach_remove(user->needed, is_in, other->defined);
    }
}

static void add_to(void *member, G_GNUC_UNUSED void *value, void *set) { g_hash_table_add(set, member); }

// Warshall's transitive closure.
static void add_indirect_libraries(const Module *modules, guint count) {
    for (const Module *middle = modules; middle < modules + count; middle++)
        for (const Module *user = modules; user < modules + count; user++)
            if (user != middle && g_hash_table_contains(user->libraries, middle->subproject))
                g_hash_table_foreach(middle->libraries, add_to, user->libraries);
}

// ---- Models

static void add_once(GPtrArray *names, const char *name) {
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, (char *)name);
}

// A library's files of models say what its code means. The user's own come last, and so win. If the two
// contradict each other, the user keeps only its own.
static void add_library_models(const Run *run, const Module *module) {
    Subproject *user = module->subproject;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < user->linked->len; i++) {
        const Subproject *other = user->linked->pdata[i];
        if (!g_hash_table_contains(module->libraries, other)) continue;
        for (const char *const *name = other->config->models; *name; name++)
            if (g_path_is_absolute(*name) && !g_strv_contains(user->config->models, *name))
                add_once(names, *name);
    }
    if (!names->len) return;
    for (const char *const *name = user->config->models; *name; name++) add_once(names, *name);
    for (char **name = run->options->models; name && *name; name++) add_once(names, *name);
    ModelSet *models = model_set_new();
    bool is_sound = true;
    for (guint i = 0; is_sound && i < names->len; i++)
        is_sound = model_set_add(models, names->pdata[i], NULL);
    model_set_free(is_sound ? user->models : models);
    if (is_sound) user->models = models;
}

// ---- Linking

static void link_module(const Module *module, const Module *modules, guint count) {
    Subproject *subproject = module->subproject;
    g_autoptr(GHashTable) linked = g_hash_table_new(NULL, NULL);
    for (const Module *user = modules; user < modules + count; user++)
        if (g_hash_table_contains(user->libraries, subproject) ||
            g_hash_table_contains(user->compiles, subproject))
            g_hash_table_foreach(user->libraries, add_to, linked);
    for (const Module *other = modules; other < modules + count; other++)
        if (g_hash_table_contains(linked, other->subproject))
            g_ptr_array_add(subproject->linked, other->subproject);
}

void linkage_find(Run *run) {
    guint count = run->subprojects->len;
    if (count == 1) {
        g_ptr_array_add(run_top(run)->linked, run_top(run));
        return;
    }
    g_autofree Module *modules = g_new(Module, count);
    for (guint i = 0; i < count; i++) modules[i] = module_of(run, run->subprojects->pdata[i]);
    for (guint i = 0; i < count; i++) find_libraries(&modules[i], modules, count);
    add_indirect_libraries(modules, count);
    for (guint i = 0; i < count; i++) link_module(&modules[i], modules, count);
    for (guint i = 0; i < count; i++) add_library_models(run, &modules[i]);
    for (guint i = 0; i < count; i++) module_clear(&modules[i]);
}

GPtrArray *linkage_units(const Subproject *subproject) {
    GPtrArray *units = g_ptr_array_new();
    for (guint i = 0; i < subproject->linked->len; i++)
        g_ptr_array_extend(units, ((const Subproject *)subproject->linked->pdata[i])->project->units, NULL,
                           NULL);
    return units;
}
