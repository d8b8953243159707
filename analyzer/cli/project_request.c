#include "cli/project_request.h"

static bool is_excluded(const char *path, const void *config) { return config_excludes(config, path); }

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

ProjectRequest project_request(const Run *run, const Options *options, Progress *progress) {
    const Config *config = run->config;
    return (ProjectRequest){.inputs = (const char *const *)options->inputs,
                            .flags = (const char *const *)options->flags,
                            .database = options->database ? options->database : config->database,
                            .cuda_path = options->cuda_path ? options->cuda_path : config->cuda_path,
                            .limits = options->limits,
                            .on_progress = progress_update,
                            .context = progress,
                            .settings = {.flags = config->flags,
                                         .folder = config->folder,
                                         .excludes = is_excluded,
                                         .context = config,
                                         .ignored_branches = config->ignored_branches,
                                         .path = config->path,
                                         .is_chosen = options->config || options->isolated},
                            .cache = run->cache,
                            .context_folders = (const char *const *)options->context,
                            .lifetime_calls = {changes_lifetime, run->models}};
}

void print_relocation(const Project *project) {
    Relocation move = project->relocation;
    if (!move.from) return;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lines, g_strdup_printf("took %s to mean %s", move.from, move.to));
    print_notice("the compile database was written elsewhere", lines, 1,
                 "if that is wrong, generate it again here");
}
