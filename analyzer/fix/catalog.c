// One pass over the files notes only which names each has, so that few of them are ever kept as tokens.
#include "fix/catalog.h"

#include "frontend/gpu_names.h"
#include "project/folders.h"
#include "project/source.h"

#include <stdlib.h>

enum { MAX_INCLUSIONS = 2000 };

struct Catalog {
    const Project *project;
    CodeFiles *files;
    bool is_indexed;
    GPtrArray *folders;      // that headers are looked for in
    GHashTable *sources;     // the paths of the parsed files
    GHashTable *mentioners;  // by name, the paths of the files that have it
    GHashTable *definers;    // likewise, of those that define it as a macro
    GHashTable *found_files; // by name, the answers of catalog_files_with
    GHashTable *prototypes;  // and those of catalog_prototypes
    GHashTable *reaches;     // by Code, a table from each Code that it includes to a Formula
};

static GHashTable *new_lists(GDestroyNotify free_list) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_list);
}

Catalog *catalog_new(const Project *project, CodeFiles *files) {
    Catalog *catalog = g_new(Catalog, 1);
    *catalog =
        (Catalog){.project = project,
                  .files = files,
                  .folders = g_ptr_array_new(),
                  .sources = g_hash_table_new(g_str_hash, g_str_equal),
                  .mentioners = new_lists((GDestroyNotify)g_ptr_array_unref),
                  .definers = new_lists((GDestroyNotify)g_ptr_array_unref),
                  .found_files = new_lists((GDestroyNotify)g_ptr_array_unref),
                  .prototypes = new_lists((GDestroyNotify)g_array_unref),
                  .reaches = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref)};
    return catalog;
}

void catalog_free(Catalog *catalog) {
    GHashTable *tables[] = {catalog->sources,     catalog->mentioners, catalog->definers,
                            catalog->found_files, catalog->prototypes, catalog->reaches};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) g_hash_table_unref(tables[i]);
    g_ptr_array_unref(catalog->folders);
    g_free(catalog);
}

// ---- Finding headers

static void add_folders(Catalog *catalog, const char *const *flags) {
    static const char *const options[] = {"-I", "-iquote", "-idirafter"};
    for (; flags && *flags; flags++)
        for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
            if (!g_str_has_prefix(*flags, options[i])) continue;
            const char *folder = g_str_equal(*flags, options[i]) ? flags[1] : *flags + strlen(options[i]);
            if (folder && !g_ptr_array_find_with_equal_func(catalog->folders, folder, g_str_equal, NULL))
                g_ptr_array_add(catalog->folders, (char *)folder);
        }
}

static char *existing_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(g_path_is_absolute(name) ? "" : folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? realpath(path, NULL) : NULL;
}

// The project's file that an `#include` means, or NULL. Free it with g_free.
static char *find_header(const Catalog *catalog, const Code *includer, const char *name) {
    g_autofree char *own = g_path_get_dirname(includer->path);
    char *path = existing_file(own, name);
    for (guint i = 0; !path && i < catalog->folders->len; i++)
        path = existing_file(catalog->folders->pdata[i], name);
    return path;
}

// ---- The index

static void note_word(GHashTable *lists, Word word, const char *path) {
    if (word.kind != WORD_NAME) return;
    g_autofree char *name = word_text(word);
    GPtrArray *paths = g_hash_table_lookup(lists, name);
    if (!paths) g_hash_table_insert(lists, g_steal_pointer(&name), paths = g_ptr_array_new());
    if (!paths->len || paths->pdata[paths->len - 1] != path) g_ptr_array_add(paths, (char *)path);
}

static void enqueue(const Catalog *catalog, GPtrArray *queue, GHashTable *queued, const char *path) {
    if (!path || g_hash_table_contains(queued, path)) return;
    char *kept = (char *)arena_strdup(catalog->files->arena, path);
    g_hash_table_add(queued, kept);
    g_ptr_array_add(queue, kept);
}

static void index_names(Catalog *catalog, const Code *code, const char *path) {
    for (size_t i = 0; i < code->token_count; i++) note_word(catalog->mentioners, code->tokens[i].word, path);
    for (const Macro *macro = code->macros; macro; macro = macro->next) {
        note_word(catalog->definers, macro->name, path);
        for (size_t i = 0; i < macro->length; i++) note_word(catalog->mentioners, macro->words[i], path);
    }
}

static void index_files(Catalog *catalog, GPtrArray *queue, GHashTable *queued) {
    for (guint i = 0; i < queue->len; i++) {
        Arena *scratch = arena_new();
        const Code *code = code_read(scratch, catalog->files->unsaved, queue->pdata[i]);
        if (code) index_names(catalog, code, queue->pdata[i]);
        for (const Include *include = code ? code->includes : NULL; include; include = include->next) {
            g_autofree char *header = find_header(catalog, code, include->name);
            enqueue(catalog, queue, queued, header);
        }
        arena_free(scratch);
    }
}

static void build_index(Catalog *catalog) {
    if (catalog->is_indexed) return;
    catalog->is_indexed = true;
    const Project *project = catalog->project;
    for (guint i = 0; i < project->sources->len; i++) {
        add_folders(catalog, g_array_index(project->sources, Source, i).flags);
        add_folders(catalog, g_array_index(project->sources, Source, i).folder_flags);
    }
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) queued = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < project->units->len; i++) {
        const IrUnit *unit = project->units->pdata[i];
        g_hash_table_add(catalog->sources, (char *)unit->files[0]);
        enqueue(catalog, queue, queued, unit->files[0]);
        for (IrId k = 0; k < unit->function_count; k++)
            enqueue(catalog, queue, queued, ir_location(unit, unit->functions[k].span).path);
    }
    index_files(catalog, queue, queued);
}

static GPtrArray *listed_files(Catalog *catalog, GHashTable *lists, const char *name) {
    build_index(catalog);
    const GPtrArray *paths = g_hash_table_lookup(lists, name);
    GPtrArray *files = g_ptr_array_new();
    for (guint i = 0; paths && i < paths->len; i++) {
        const Code *code = code_files_get(catalog->files, paths->pdata[i]);
        if (code) g_ptr_array_add(files, (void *)code);
    }
    return files;
}

const GPtrArray *catalog_files_with(Catalog *catalog, const char *name) {
    GPtrArray *files = g_hash_table_lookup(catalog->found_files, name);
    if (!files)
        g_hash_table_insert(catalog->found_files, g_strdup(name),
                            files = listed_files(catalog, catalog->mentioners, name));
    return files;
}

// Nothing includes a source file, so its macros are its own and those of the headers that it includes.
GPtrArray *catalog_macros(Catalog *catalog, const char *name, const Code *user) {
    g_autoptr(GPtrArray) files = listed_files(catalog, catalog->definers, name);
    GPtrArray *macros = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        const Code *code = files->pdata[i];
        if (code != user && g_hash_table_contains(catalog->sources, code->path) &&
            g_hash_table_contains(catalog->sources, user->path) &&
            catalog_reach(catalog, user, code) == formula_never())
            continue;
        for (const Macro *macro = code->macros; macro; macro = macro->next)
            if (word_is(macro->name, name)) g_ptr_array_add(macros, (void *)macro);
    }
    return macros;
}

// ---- Functions

static void add_prototype(GArray *prototypes, const Code *code, size_t name) {
    if (!token_among(code, name + 1, "(") || code->tokens[name].is_in_brackets ||
        token_is_in_function(code, name))
        return;
    size_t end = name + 1;
    for (; end < code->token_count && !token_among(code, end, "{ ; }"); end++)
        if (token_among(code, end, "(") && code->tokens[end].partner != NO_TOKEN)
            end = code->tokens[end].partner;
    Prototype prototype = {code, name, token_among(code, end, "{") ? end : NO_TOKEN};
    g_array_append_val(prototypes, prototype);
}

const GArray *catalog_prototypes(Catalog *catalog, const char *name) {
    GArray *prototypes = g_hash_table_lookup(catalog->prototypes, name);
    if (prototypes) return prototypes;
    prototypes = g_array_new(false, false, sizeof(Prototype));
    g_hash_table_insert(catalog->prototypes, g_strdup(name), prototypes);
    const GPtrArray *files = catalog_files_with(catalog, name);
    for (guint i = 0; i < files->len; i++) {
        const Code *code = files->pdata[i];
        for (size_t token = 0; token < code->token_count; token++)
            if (word_is(code->tokens[token].word, name)) add_prototype(prototypes, code, token);
    }
    return prototypes;
}

// ---- Includes

static const Formula *reach_of(GHashTable *reach, const Code *code) {
    void *builds = NULL;
    return g_hash_table_lookup_extended(reach, code, NULL, &builds) ? builds : formula_never();
}

// A file is entered again only for builds that had not reached it yet, which also ends cycles.
static void note_reach(Catalog *catalog, GHashTable *reach, const Code *code, const Formula *builds,
                       unsigned *budget) {
    Arena *arena = catalog->files->arena;
    const Formula *before = reach_of(reach, code);
    if (!*budget || formula_implies(builds, before)) return;
    --*budget;
    g_hash_table_insert(reach, (void *)code, (void *)formula_or(arena, before, builds));
    for (const Include *include = code ? code->includes : NULL; include; include = include->next) {
        const Formula *here = formula_and(arena, builds, condition_builds(include->condition));
        g_autofree char *path = find_header(catalog, code, include->name);
        const Code *header = path ? code_files_get(catalog->files, path) : NULL;
        if (header) note_reach(catalog, reach, header, here, budget);
        if (gpu_api_of_header(include->name) != GPU_NONE &&
            !(header && path_is_within(path, catalog->project->root)))
            note_reach(catalog, reach, NULL, here, budget);
    }
}

const Formula *catalog_reach(Catalog *catalog, const Code *from, const Code *to) {
    GHashTable *reach = g_hash_table_lookup(catalog->reaches, from);
    if (!reach) {
        build_index(catalog);
        g_hash_table_insert(catalog->reaches, (void *)from, reach = g_hash_table_new(NULL, NULL));
        note_reach(catalog, reach, from, NULL, &(unsigned){MAX_INCLUSIONS});
    }
    return reach_of(reach, to);
}
