// Loads a project: finds its files, works out how each is compiled, and parses them.
#include "project/project.h"

#include "project/batch.h"
#include "project/configure.h"
#include "project/database.h"
#include "project/focus.h"
#include "project/folders.h"
#include "project/inputs.h"
#include "project/survey.h"

#include <stdlib.h>

static void free_unit(void *unit) { ir_unit_free(unit); }

static Project *project_new(void) {
    g_autofree char *working_folder = realpath(".", NULL);
    Project *project = g_new(Project, 1);
    *project = (Project){folder_root(working_folder ? working_folder : "/"),
                         g_ptr_array_new_with_free_func(free_unit),
                         g_ptr_array_new_with_free_func(g_free),
                         g_ptr_array_new_with_free_func(g_free),
                         g_ptr_array_new_with_free_func(g_free),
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
    if (project->focus) g_hash_table_unref(project->focus);
    if (project->sources) g_array_unref(project->sources);
    if (project->toolchain) toolchain_free(project->toolchain);
    arena_free(project->arena);
    g_free(project);
}

static void drop_excluded(Project *project, const ProjectSettings *settings, GArray *sources) {
    guint kept = 0;
    for (guint i = 0; i < sources->len; i++) {
        Source source = g_array_index(sources, Source, i);
        if (!settings->excludes || !settings->excludes(source.path, settings->context))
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

static bool load(Project *project, const ProjectRequest *request, GError **error) {
    Arena *arena = project->arena;
    const Toolchain *toolchain = project->toolchain = toolchain_new(request->cuda_path, error);
    g_autoptr(GHashTable) commands =
        toolchain ? database_load(arena, request->database, project->root, error) : NULL;
    if (!commands || !check_context(request->context_folders, error)) return false;
    GArray *sources = project->sources = inputs_collect(arena, request->inputs, request->context_folders);
    drop_excluded(project, &request->settings, sources);
    g_auto(SourceFiles) files = source_files_new(arena);
    if (!configure_sources(&files, sources, commands, request, error)) return false;
    survey_sources(&files, toolchain, sources, project);
    parse_sources(project, request);
    if (request->context_folders) project->focus = focus_find(&files, sources);
    return true;
}

Project *project_load(const ProjectRequest *request, GError **error) {
    Project *project = project_new();
    if (!load(project, request, error)) project_free(g_steal_pointer(&project));
    return project;
}
