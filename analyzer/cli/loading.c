// Where the settings and the command line both speak, the command line comes later or takes their place.
#include "cli/loading.h"

#include "cli/terminal.h"
#include "report/words.h"

enum { SHOWN_FILES = 10 };

// The list ends in NULL, and borrows its strings. Either part may be NULL.
static GPtrArray *joined(const char *const *first, char *const *second) {
    GPtrArray *list = g_ptr_array_new();
    for (; first && *first; first++) g_ptr_array_add(list, (char *)*first);
    for (; second && *second; second++) g_ptr_array_add(list, *second);
    g_ptr_array_add(list, NULL);
    return list;
}

// `--select` starts afresh, and `--ignore` adds to the settings.
bool load_rules(const Run *run, Subproject *subproject, GError **error) {
    const Options *options = run->options;
    const Config *config = subproject->config;
    g_autoptr(GPtrArray) rules = all_rules();
    g_autoptr(GPtrArray) select = joined(options->select ? NULL : config->select, options->select);
    g_autoptr(GPtrArray) ignore = joined(options->select ? NULL : config->ignore, options->ignore);
    subproject->selection =
        selection_new((const RuleInfo *const *)rules->pdata, rules->len, (const char *const *)select->pdata,
                      (const char *const *)ignore->pdata, error);
    return subproject->selection != NULL;
}

bool load_models(const Run *run, Subproject *subproject, GError **error) {
    subproject->models = model_set_new();
    g_autoptr(GPtrArray) models = joined(subproject->config->models, run->options->models);
    for (char **model = (char **)models->pdata; *model; model++)
        if (!model_set_add(subproject->models, *model, error)) return false;
    return true;
}

// ---- Sources

static bool is_excluded(const char *path, const void *run) { return run_excludes(run, path); }

static bool is_reported(const Effect *effect) {
    for (uint32_t i = 0; i < effect->family_count; i++)
        if (!effect->families[i]->is_quiet) return true;
    return effect->family_count == 0;
}

static bool changes_lifetime(const char *function, void *models) {
    const Model *model = model_set_find(models, function);
    for (uint32_t i = 0; model && i < model->effect_count; i++) {
        EffectKind kind = model->effects[i].kind;
        if ((kind == EFFECT_ACQUIRE || kind == EFFECT_RELEASE || kind == EFFECT_RETAIN) &&
            is_reported(&model->effects[i]))
            return true;
    }
    return false;
}

static ProjectRequest request_for(Run *run, const Subproject *subproject) {
    const Options *options = run->options;
    const Config *config = subproject->config;
    const char *top = run_top(run)->root;
    return (ProjectRequest){.inputs = (const char *const *)run->inputs,
                            .flags = (const char *const *)options->flags,
                            .database = options->database ? options->database : config->database,
                            .cuda_path = options->cuda_path ? options->cuda_path : config->cuda_path,
                            .limits = options->limits,
                            .progress = progress_listener(&run->progress),
                            .settings = {.flags = config->flags,
                                         .folder = config->folder,
                                         .excludes = is_excluded,
                                         .context = run,
                                         .ignored_branches = config->ignored_branches,
                                         .path = config->path,
                                         .outer_root = path_is_within(subproject->root, top) ? top : NULL,
                                         .is_chosen = options->config || options->isolated},
                            .cache = run->cache,
                            .context_folders = (const char *const *)options->context,
                            .lifetime_calls = {changes_lifetime, subproject->models},
                            .unsaved = options->unsaved,
                            .sources = subproject->sources};
}

static void add_charset(void *path, void *charset, void *all) { g_hash_table_insert(all, path, charset); }

bool load_sources(Run *run, Subproject *subproject, GError **error) {
    ProjectRequest request = request_for(run, subproject);
    const Project *project = subproject->project = project_load(&request, error);
    if (!project) return false;
    for (guint i = 0; i < project->units->len; i++) {
        IrUnit *unit = project->units->pdata[i];
        g_ptr_array_add(run->units, unit);
        g_array_append_vals(run->gaps, unit->gaps, unit->gap_count);
    }
    g_array_append_vals(run->gaps, project->gaps->data, project->gaps->len);
    g_hash_table_foreach(project->charsets, add_charset, run->charsets);
    return true;
}

// ---- Notices

static void add_relocation(GPtrArray *lines, Relocation move) {
    g_autofree char *line = move.from ? g_strdup_printf("took %s to mean %s", move.from, move.to) : NULL;
    if (line && !g_ptr_array_find_with_equal_func(lines, line, g_str_equal, NULL))
        g_ptr_array_add(lines, g_steal_pointer(&line));
}

// What the command line both names and excludes, or the database lists, is no surprise to anyone.
static void add_excluded(GPtrArray *lines, const Run *run, const GPtrArray *paths) {
    g_autofree char *here = resolved_folder(NULL);
    for (guint i = 0; !run->options->takes_database && i < paths->len; i++)
        if (!run_options_exclude(run, paths->pdata[i]))
            g_ptr_array_add(lines, path_for_display(paths->pdata[i], here));
}

void loading_print_notices(const Run *run) {
    g_autoptr(GPtrArray) moves = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) excluded = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < run->subprojects->len; i++) {
        const Project *project = ((const Subproject *)run->subprojects->pdata[i])->project;
        print_assumptions(project, run->subprojects->len > 1);
        add_relocation(moves, project->relocation);
        add_excluded(excluded, run, project->excluded);
    }
    print_notice("the compile database was written elsewhere", moves, SHOWN_FILES,
                 "if that is wrong, generate it again here");
    print_notice("the settings exclude files that were named, so they were not analysed", excluded,
                 SHOWN_FILES, "change `exclude` in " CONFIG_NAME ", or pass `--isolated`");
}
