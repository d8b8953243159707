// A source's language comes from `-x`, or else from its suffix and its text. Its flags are those of its entry
// in the compile database, then those of the project's settings, then those of the command line.
#include "project/configure.h"

#include "project/database.h"
#include "project/flags.h"

// A header says nothing of its language, and people compile `.c` and `.cpp` files with `nvcc -x cu`.
static Language choose_language(const Source *source, const Flags *flags, const Outline *outline) {
    if (flags->language || !source->language) return flags->language;
    if (outline->has_cuda_syntax) return LANGUAGE_CUDA;
    Language least =
        path_is_header(source->path) && outline->has_cxx_syntax ? LANGUAGE_CXX : flags->least_language;
    return MAX(source->language, least);
}

static const char *const *shared_list(Arena *arena, GHashTable *lists, const GPtrArray *arguments) {
    const char *const *list = list_in_arena(arena, arguments);
    char *key = g_strjoinv("\n", (char **)list);
    const char *const *known = g_hash_table_lookup(lists, key);
    g_hash_table_insert(lists, key, (void *)(known ? known : list));
    return known ? known : list;
}

typedef struct {
    SourceFiles *files;
    GHashTable *commands;
    GHashTable *lists; // each distinct list of flags, by its text
    const ProjectRequest *request;
    const char *working_folder;
} Configuration;

static void configure_source(const Configuration *configuration, Source *source) {
    Arena *arena = configuration->files->arena;
    const SourceFile *file = source_files_read(configuration->files, source->path, &source->failure);
    if (!file) return;
    const CompileCommand *command = g_hash_table_lookup(configuration->commands, source->path);
    g_auto(Flags) flags = flags_new(arena);
    g_autoptr(GError) error = NULL;
    if (command && !flags_add(&flags, command->arguments, command->folder, &error)) {
        source->failure = arena_printf(arena, "in its compile command, %s", error->message);
        return;
    }
    const ProjectSettings *settings = &configuration->request->settings;
    if (settings->flags) flags_add(&flags, settings->flags, settings->folder, NULL);
    flags_add(&flags, configuration->request->flags, configuration->working_folder, NULL);
    source->is_in_database = command != NULL;
    source->language = choose_language(source, &flags, &file->outline);
    if (!source->language)
        source->failure =
            "its name does not end in a C, C++ or CUDA suffix; give its language, as in `-- -x c`";
    const char *standard = source->language == LANGUAGE_C ? flags.c_standard : flags.cxx_standard;
    if (standard) g_ptr_array_add(flags.arguments, (char *)standard);
    source->flags = shared_list(arena, configuration->lists, flags.arguments);
}

bool configure_sources(SourceFiles *files, GArray *sources, GHashTable *commands,
                       const ProjectRequest *request, GError **error) {
    g_autofree char *working_folder = g_get_current_dir();
    g_auto(Flags) trial = flags_new(files->arena);
    if (!flags_add(&trial, request->flags, working_folder, error)) return false;
    g_autoptr(GHashTable) lists = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Configuration configuration = {files, commands, lists, request, working_folder};
    for (guint i = 0; i < sources->len; i++) {
        Source *source = &g_array_index(sources, Source, i);
        if (!source->failure) configure_source(&configuration, source);
    }
    return true;
}
