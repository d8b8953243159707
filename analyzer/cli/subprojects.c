// The first subproject has the settings that are nearest to all the named files. It also takes the files that
// have none, and those that it excludes, whose own settings are never read.
#include "cli/subprojects.h"

#include "project/database.h"
#include "project/inputs.h"
#include "project/settings_files.h"
#include "report/words.h"

#include <string.h>

// ---- Settings

static Config *load_config(Run *run, const char *path, GError **error) {
    g_autoptr(GPtrArray) rules = all_rules();
    Config *config = config_load(path, rules, error);
    if (config) g_hash_table_insert(run->configs, g_strdup(config->path ? config->path : ""), config);
    return config;
}

// Reads a file that was found, and those above it. `root` is as for settings_file_nearest.
static const Config *found_config(Run *run, const char *path, const char *root, GError **error) {
    Config *config = g_hash_table_lookup(run->configs, path);
    if (config) return config;
    g_autofree char *here = resolved_folder(NULL);
    g_autofree char *shown = path_for_display(path, here);
    config = load_config(run, shown, error);
    if (!config) return NULL;
    g_autofree char *above = g_path_get_dirname(config->folder);
    bool is_top = g_str_equal(above, config->folder) ||
                  (folder_has(config->folder, ".git") && !(root && path_is_within(above, root)));
    g_autofree char *outer = is_top ? NULL : settings_file_nearest(above, root);
    if (outer) config->outer = found_config(run, outer, root, error);
    return outer && !config->outer ? NULL : config;
}

static bool add_top(Run *run, GError **error) {
    const Options *options = run->options;
    bool is_chosen = options->config || options->isolated;
    g_autofree char *path = is_chosen ? NULL
                                      : settings_file_find((const char *const *)run->inputs,
                                                           (const char *const *)options->context);
    const Config *config =
        path ? found_config(run, path, NULL, error) : load_config(run, options->config, error);
    if (!config) return false;
    g_autofree char *root = project_root(
        &(ProjectSettings){.folder = config->folder, .path = config->path, .is_chosen = is_chosen});
    run_add_subproject(run, config, root);
    return true;
}

// ---- `--exclude`

static Config *exclusions_in(Run *run, const char *folder) {
    g_autoptr(GPtrArray) rules = all_rules();
    Config *config = config_load(NULL, rules, NULL);
    config->folder = arena_strdup(config->arena, folder);
    g_ptr_array_add(run->exclusions, config);
    return config;
}

static void exclude_below(Run *run, const char *folder) {
    Config *config = exclusions_in(run, folder);
    for (char **pattern = run->options->exclude; *pattern; pattern++) config_add_exclusion(config, *pattern);
}

// A path from elsewhere, such as `../vendor`, means what it would to any other program.
static void exclude_path(Run *run, const char *path) {
    if (!g_path_is_absolute(path) && !g_str_has_prefix(path, "../")) return;
    g_autofree char *whole = resolved_folder(path);
    g_autofree char *folder = g_path_get_dirname(whole);
    config_add_exclusion(exclusions_in(run, folder), strrchr(whole, '/'));
}

// Patterns start at the working folder, and at any named folder that lies outside it.
static void read_exclusions(Run *run) {
    g_autofree char *here = resolved_folder(NULL);
    exclude_below(run, here);
    for (char **input = run->inputs; *input; input++) {
        g_autofree char *folder = folder_around((const char *[]){*input, NULL}, NULL);
        if (folder && !path_is_within(folder, here)) exclude_below(run, folder);
    }
    for (char **pattern = run->options->exclude; *pattern; pattern++) exclude_path(run, *pattern);
}

// ---- Inputs

// A database may also list Fortran and assembly, and C files under other suffixes.
static bool is_for_us(const CompileCommand *command) {
    for (const char *const *word = command->arguments; *word; word++) {
        const char *name = g_str_equal(*word, "-x")        ? word[1]
                           : g_str_has_prefix(*word, "-x") ? *word + 2
                                                           : NULL;
        if (name && language_of_name(name)) return true;
    }
    return language_of_path(command->path) != LANGUAGE_NONE;
}

static char **files_of_database(Run *run, GError **error) {
    g_autofree char *here = resolved_folder(NULL);
    g_autofree char *root = folder_root(here);
    const char *roots[] = {root, NULL};
    g_autoptr(Database) database = database_load(run->arena, run->options->database, roots, error);
    if (!database) return NULL;
    if (!g_hash_table_size(database->by_source)) database_fit(database, run->arena, roots);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < database->commands->len; i++) {
        const CompileCommand *command = database->commands->pdata[i];
        if (is_for_us(command))
            g_ptr_array_add(files, relocated_path(database->relocation, command->path, "/"));
    }
    if (!files->len) {
        g_set_error(error, CLI_ERROR, 0, "%s lists no C, C++ or CUDA file", database->path);
        return NULL;
    }
    g_ptr_array_add(files, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&files), false);
}

// ---- Sharing out

typedef struct {
    Run *run;
    GHashTable *by_folder; // from a folder that has sources to its Subproject
} Sharing;

static Subproject *subproject_for(Run *run, const char *settings, GError **error) {
    const Config *config = found_config(run, settings, run_top(run)->root, error);
    for (guint i = 0; config && i < run->subprojects->len; i++) {
        Subproject *known = run->subprojects->pdata[i];
        if (known->config->path && g_str_equal(known->root, config->folder)) return known;
    }
    return config ? run_add_subproject(run, config, config->folder) : NULL;
}

// A file that a link leads to has the settings above the link, if it has none of its own.
static Subproject *nearest_subproject(const Sharing *sharing, const Source *source, GError **error) {
    Run *run = sharing->run;
    g_autofree char *folder = g_path_get_dirname(source->path);
    Subproject *subproject = g_hash_table_lookup(sharing->by_folder, folder);
    if (subproject) return subproject;
    g_autofree char *found_in = g_path_get_dirname(source->found_as);
    g_autofree char *settings = settings_file_nearest(folder, run_top(run)->root);
    if (!settings && !g_str_equal(found_in, folder))
        settings = settings_file_nearest(found_in, run_top(run)->root);
    subproject = settings ? subproject_for(run, settings, error) : run_top(run);
    g_hash_table_insert(sharing->by_folder, g_steal_pointer(&folder), subproject);
    return subproject;
}

static bool stays_with_top(const Run *run, const Source *source) {
    const Config *config = run_top(run)->config;
    return run->options->config || run->options->isolated || config_excludes(config, source->path) ||
           config_excludes(config, source->found_as) || run_options_exclude(run, source->path);
}

static bool share_out(Run *run, const GArray *sources, GError **error) {
    g_autoptr(GHashTable) by_folder = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        Subproject *owner = stays_with_top(run, source)
                                ? run_top(run)
                                : nearest_subproject(&(Sharing){run, by_folder}, source, error);
        if (!owner) return false;
        g_array_append_vals(owner->sources, source, 1);
        g_hash_table_insert(run->owners, (char *)source->path, owner);
    }
    return true;
}

bool subprojects_find(Run *run, GError **error) {
    const Options *options = run->options;
    run->inputs = options->takes_database ? files_of_database(run, error) : g_strdupv(options->inputs);
    if (!run->inputs || !add_top(run, error)) return false;
    if (options->exclude) read_exclusions(run);
    g_autoptr(GArray) sources =
        inputs_collect(run->arena, (const char *const *)run->inputs, (const char *const *)options->context);
    return share_out(run, sources, error);
}
