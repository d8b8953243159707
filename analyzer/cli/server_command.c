// `gpulint server`: gives the language server the same pipeline that the command line has.
#include "cli/commands.h"
#include "cli/fixing.h"
#include "cli/pipeline.h"
#include "cli/terminal.h"
#include "project/source.h"
#include "server/server.h"

#include <unistd.h>

#define FOLDER_HINT "to analyse a folder of that name, write `gpulint ./server`"

// ---- In the server's child, which frees nothing

static const Analysis *analysis_of(void *run, const char *path) {
    return run_subproject_of(run, path)->analysis;
}

static const Fix *fix_for(void *run, const Finding *finding) {
    fixes_find_one(run, (Finding *)finding);
    return finding->fix;
}

static void add_path(GHashTable *paths, const char *path) {
    if (path) g_hash_table_add(paths, g_canonicalize_filename(path, NULL));
}

static void add_settings(G_GNUC_UNUSED void *name, void *settings, void *paths) {
    const Config *config = settings;
    add_path(paths, config->path);
    for (const char *const *model = config->models; *model; model++) add_path(paths, *model);
}

static void add_sources(GHashTable *paths, const Subproject *subproject) {
    add_path(paths, subproject->project->database);
    for (guint i = 0; i < subproject->sources->len; i++)
        add_path(paths, g_array_index(subproject->sources, Source, i).path);
    for (guint i = 0; i < subproject->project->units->len; i++) {
        const IrUnit *unit = subproject->project->units->pdata[i];
        for (uint32_t k = 0; k < unit->inclusion_count; k++) add_path(paths, unit->inclusions[k].path);
    }
}

static void append(void *path, G_GNUC_UNUSED void *value, void *list) { g_ptr_array_add(list, path); }

static GPtrArray *paths_read(const Run *run) {
    GHashTable *paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_foreach(run->configs, add_settings, paths);
    for (guint i = 0; i < run->subprojects->len; i++) add_sources(paths, run->subprojects->pdata[i]);
    for (guint i = 0; i < run->baselines->len; i++)
        add_path(paths, ((Baseline *)run->baselines->pdata[i])->path);
    for (char **model = run->options->models; model && *model; model++) add_path(paths, *model);
    GPtrArray *list = g_ptr_array_new();
    g_hash_table_foreach(paths, append, list);
    return list;
}

static bool analyse(char **inputs, const EmbeddedFile *unsaved, void *context, Results *results,
                    GError **error) {
    Options *options = context;
    options->inputs = inputs;
    options->unsaved = unsaved;
    Run *run = pipeline_run(options, error);
    if (run) *results = (Results){&run->report, run->shows_notes, paths_read(run), run, analysis_of, fix_for};
    return run != NULL;
}

// ---- The command

static int refuse(const char *message) {
    g_autoptr(GError) error = g_error_new_literal(CLI_ERROR, 0, message);
    return fail_with(error);
}

int server_command(char *const *arguments) {
    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    gboolean uses_stdio = false; // some editors say so
    const GOptionEntry entries[] = {{"stdio", 0, 0, G_OPTION_ARG_NONE, &uses_stdio, NULL, NULL},
                                    G_OPTION_ENTRY_NULL};
    if (!options_parse(&options, arguments, entries, &error)) return fail_with(error);
    if (options.help) {
        fputs(options_help(), stdout);
        return EXIT_CLEAN;
    }
    if (*options.inputs || options.context || options.format || options.output || options.version ||
        options.dump_ir || options.dump_summaries)
        return refuse(
            "`gpulint server` analyses what the editor opens, and takes no files and no options for "
            "output; " FOLDER_HINT);
    options.quiet = true;
    ServerEnd end = isatty(STDIN_FILENO) ? SERVER_NO_CLIENT : server_run((Backend){analyse, &options});
    if (end == SERVER_NO_CLIENT) return refuse("`gpulint server` is for an editor to start; " FOLDER_HINT);
    return end == SERVER_SHUT_DOWN ? EXIT_CLEAN : 1; // as the protocol says
}
