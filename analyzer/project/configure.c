// A source's language comes from `-x`, or else from its suffix and its text. Its flags are those of an entry
// in the compile database, then those of the project's settings, then those of the command line.
#include "project/configure.h"

#include "frontend/charset.h"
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
    g_autoptr(GString) key = g_string_new(NULL);
    for (guint i = 0; i < arguments->len; i++)
        g_string_append_printf(key, "%s\n", (char *)arguments->pdata[i]);
    const char *const *list = g_hash_table_lookup(lists, key->str);
    if (!list)
        g_hash_table_insert(lists, g_strdup(key->str), (void *)(list = list_in_arena(arena, arguments)));
    return list;
}

typedef struct {
    SourceFiles *files;
    const Database *database;
    GHashTable *lists; // each distinct list of flags, by its text
    const ProjectRequest *request;
    const char *working_folder;
} Configuration;

// `command` may be NULL. Returns why there is no such build, or NULL.
static const char *make_build(const Configuration *configuration, const Source *source,
                              const CompileCommand *command, Build *build) {
    SourceFiles *files = configuration->files;
    g_auto(Flags) flags = flags_new(files->arena);
    g_autoptr(GError) error = NULL;
    flags.relocation = configuration->database->relocation;
    if (command && !flags_add(&flags, command->arguments, command->folder, &error))
        return arena_printf(files->arena, "in its compile command, %s", error->message);
    flags.relocation = (Relocation){0};
    const ProjectSettings *settings = &configuration->request->settings;
    if (settings->flags) flags_add(&flags, settings->flags, settings->folder, NULL);
    flags_add(&flags, configuration->request->flags, configuration->working_folder, NULL);

    const char *failure = NULL;
    files->charset = charset_of_flags(shared_list(files->arena, configuration->lists, flags.arguments));
    const SourceFile *file = source_files_read(files, source->path, &failure);
    if (!file) return failure;
    build->language = choose_language(source, &flags, &file->outline);
    if (!build->language)
        return "its name does not end in a C, C++ or CUDA suffix; give its language, as in `-- -x c`";
    const char *standard = build->language == LANGUAGE_C ? flags.c_standard : flags.cxx_standard;
    if (standard) g_ptr_array_add(flags.arguments, (char *)standard);
    build->flags = shared_list(files->arena, configuration->lists, flags.arguments);
    return NULL;
}

static void add_build(Arena *arena, Build **list, Build build) {
    for (; *list; list = &(*list)->next)
        if ((*list)->flags == build.flags && (*list)->language == build.language) return;
    *list = arena_copy(arena, &build, sizeof build);
}

// With a context, a named file of no known language, such as an `.inl`, stands for the files that include it.
static bool is_fragment(const Configuration *configuration, const Source *source) {
    const ProjectRequest *request = configuration->request;
    if (!request->context_folders || source->language) return false;
    Build build = {0};
    return make_build(configuration, source,
                      g_hash_table_lookup(configuration->database->by_source, source->path), &build) != NULL;
}

static void configure_source(const Configuration *configuration, Source *source) {
    const CompileCommand *command = g_hash_table_lookup(configuration->database->by_source, source->path);
    source->is_in_database = command != NULL;
    if (is_fragment(configuration, source)) {
        source->passed_over = "no source includes it, and its name does not end in a C, C++ or CUDA suffix";
        return;
    }
    Build *builds = NULL;
    do {
        Build build = {0};
        source->failure = make_build(configuration, source, command, &build);
        if (source->failure) return;
        add_build(configuration->files->arena, &builds, build);
    } while (command && (command = command->next));
    source->builds = builds;
    source->flags = builds->flags;
    source->language = builds->language;
}

bool configure_sources(SourceFiles *files, GArray *sources, const Database *database,
                       const ProjectRequest *request, GError **error) {
    g_autofree char *working_folder = g_get_current_dir();
    g_auto(Flags) trial = flags_new(files->arena);
    if (!flags_add(&trial, request->flags, working_folder, error)) return false;
    g_autoptr(GHashTable) lists = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Configuration configuration = {files, database, lists, request, working_folder};
    for (guint i = 0; i < sources->len; i++) {
        Source *source = &g_array_index(sources, Source, i);
        if (!source->failure && !source->passed_over) configure_source(&configuration, source);
    }
    return true;
}
