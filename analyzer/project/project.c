// Loads a project: finds its files, works out how each is compiled, and parses them.
#include "project/project.h"

#include "frontend/charset.h"
#include "project/batch.h"
#include "project/configure.h"
#include "project/database.h"
#include "project/focus.h"
#include "project/folders.h"
#include "project/inputs.h"
#include "project/settings_files.h"
#include "project/survey.h"
#include "project/unread.h"

#include <stdlib.h>

static void free_unit(void *unit) { ir_unit_free(unit); }

char *project_root(const ProjectSettings *settings) {
    if (settings->path && !settings->is_chosen) return g_strdup(settings->folder);
    g_autofree char *working_folder = realpath(".", NULL);
    return folder_root(working_folder ? working_folder : "/");
}

static Project *project_new(const ProjectSettings *settings) {
    Project *project = g_new(Project, 1);
    *project = (Project){.root = project_root(settings),
                         .units = g_ptr_array_new_with_free_func(free_unit),
                         .assumed_macros = g_ptr_array_new_with_free_func(g_free),
                         .assumed_folders = g_ptr_array_new_with_free_func(g_free),
                         .excluded = g_ptr_array_new_with_free_func(g_free),
                         .gaps = g_array_new(false, false, sizeof(Gap)),
                         .charsets = g_hash_table_new(g_str_hash, g_str_equal),
                         .arena = arena_new()};
    return project;
}

void project_free(Project *project) {
    if (!project) return;
    g_free(project->root);
    g_ptr_array_unref(project->units);
    g_ptr_array_unref(project->assumed_macros);
    g_ptr_array_unref(project->assumed_folders);
    g_ptr_array_unref(project->excluded);
    g_array_unref(project->gaps);
    g_hash_table_unref(project->charsets);
    if (project->focus) g_hash_table_unref(project->focus);
    if (project->sources) g_array_unref(project->sources);
    if (project->toolchain) toolchain_free(project->toolchain);
    arena_free(project->arena);
    g_free(project);
}

static bool is_excluded(const ProjectSettings *settings, const Source *source) {
    return settings->excludes && (settings->excludes(source->path, settings->context) ||
                                  settings->excludes(source->found_as, settings->context));
}

static void drop_excluded(Project *project, const ProjectSettings *settings, GArray *sources) {
    guint kept = 0;
    for (guint i = 0; i < sources->len; i++) {
        Source source = g_array_index(sources, Source, i);
        if (!is_excluded(settings, &source))
            g_array_index(sources, Source, kept++) = source;
        else if (source.is_named)
            g_ptr_array_add(project->excluded, g_strdup(source.path));
    }
    g_array_set_size(sources, kept);
}

static bool check_context(const char *const *folders, GError **error) {
    for (; folders && *folders; folders++) {
        if (g_file_test(*folders, G_FILE_TEST_IS_DIR)) continue;
        g_set_error(error, PROJECT_ERROR, 0, "--context %s: there is no such folder", *folders);
        return false;
    }
    return true;
}

static bool lists_any(const Database *database, const GArray *sources) {
    for (guint i = 0; i < sources->len; i++)
        if (g_hash_table_contains(database->by_source, g_array_index(sources, Source, i).path)) return true;
    return false;
}

// The named files may belong to another project than the working folder does.
static Database *load_database(Project *project, const ProjectRequest *request, GError **error) {
    g_autofree char *named = folder_around(request->inputs, request->context_folders);
    g_autofree char *their_root = named ? folder_root(named) : NULL;
    const char *roots[] = {project->root, their_root, NULL};
    Database *database = database_load(project->arena, request->database, roots, error);
    if (!database || !database->commands->len || !named || lists_any(database, project->sources))
        return database;
    if (database_fit(database, project->arena, roots)) {
        project->relocation = database->relocation;
        return database;
    }
    const char *example = ((const CompileCommand *)database->commands->pdata[0])->path;
    Gap gap = {.kind = GAP_UNUSED_INPUT, .where.path = database->path};
    gap.cause = arena_printf(
        project->arena, "none of its files is in this project, such as %s; generate it again here", example);
    g_array_append_val(project->gaps, gap);
    return database;
}

static void note_charsets(Project *project) {
    for (guint i = 0; i < project->sources->len; i++) {
        const Source *source = &g_array_index(project->sources, Source, i);
        const char *charset = source->unit && source->flags ? charset_of_flags(source->flags) : NULL;
        for (uint32_t k = 0; charset && k < source->unit->inclusion_count; k++)
            g_hash_table_insert(project->charsets, (char *)source->unit->inclusions[k].path, (char *)charset);
    }
}

static void read_sources(Project *project, const ProjectRequest *request, SourceFiles *files) {
    const char *root = request->settings.outer_root ? request->settings.outer_root : project->root;
    IncludeFinder *finder = include_finder_new(files, project->toolchain, root);
    survey_sources(files, finder, request->lifetime_calls, project);
    parse_sources(project, request, files);
    note_charsets(project);
    g_auto(Coverage) coverage = coverage_measure(files, project->sources);
    name_unread_code(project, request, &coverage, finder);
    include_finder_free(finder);
}

static bool load(Project *project, const ProjectRequest *request, GError **error) {
    Arena *arena = project->arena;
    project->toolchain = toolchain_new(request->cuda_path, error);
    if (!project->toolchain || !check_context(request->context_folders, error)) return false;
    GArray *sources = project->sources =
        request->sources ? g_array_copy((GArray *)request->sources)
                         : inputs_collect(arena, request->inputs, request->context_folders);
    drop_excluded(project, &request->settings, sources);
    g_autoptr(Database) database = load_database(project, request, error);
    g_auto(SourceFiles) files = source_files_new(arena);
    files.unsaved = request->unsaved;
    if (!database || !configure_sources(&files, sources, database, request, error)) return false;
    project->database = database->path;
    read_sources(project, request, &files);
    if (!request->settings.is_chosen) settings_file_note_twin(arena, request->settings.path, project->gaps);
    if (request->context_folders) project->focus = focus_find(&files, sources);
    return true;
}

Project *project_load(const ProjectRequest *request, GError **error) {
    Project *project = project_new(&request->settings);
    if (!load(project, request, error)) project_free(g_steal_pointer(&project));
    return project;
}
