// Surveys the sources that share their flags together. They all get the same assumed macros, so that they
// agree on the layout of their structs; each gets only the include folders that it needs.
#include "project/survey.h"

#include "frontend/charset.h"
#include "frontend/tokens.h"
#include "project/assumptions.h"
#include "project/builds.h"
#include "project/focus.h"
#include "project/openings.h"
#include "project/wrappers.h"

#include <string.h>

typedef struct {
    SourceFiles *files;
    IncludeFinder *finder;
    LifetimeCalls calls;
    Project *project;
} Survey;

// What one source includes, however indirectly.
typedef struct {
    Reach *reach;
    Source *source;
    GPtrArray *pending; // of SourceFile
    GPtrArray *system_headers, *folder_flags, *folders;
    GArray *generated;
    Libraries altered;
    bool lacks_header, has_gpu_code;
} Closure;

static bool has_string(GPtrArray *strings, const char *text) {
    return g_ptr_array_find_with_equal_func(strings, text, g_str_equal, NULL);
}

static void add_once(GPtrArray *strings, const char *text) {
    if (!has_string(strings, text)) g_ptr_array_add(strings, (char *)text);
}

static bool alters_system_headers(const char *macro) {
    if (macro[0] == '_')
        return g_str_has_suffix(macro, "_SOURCE") || g_str_has_suffix(macro, "_BITS") ||
               has_listed_prefix(macro, "__STDC_WANT _GLIBCXX __USE_ __CUDA_NO _XOPEN");
    return is_listed(macro, "NDEBUG CUDA_API_PER_THREAD_DEFAULT_STREAM") ||
           (has_listed_prefix(macro, "THRUST_ CUB_ CCCL_") &&
            has_listed_part(macro, "_SYSTEM _NAMESPACE _NS_ _DISABLE"));
}

static void visit_later(Closure *closure, SourceFile *file) {
    ReachedFile *reached = reach_file(closure->reach, file);
    if (reached->visit == closure->reach->visit) return;
    reached->visit = closure->reach->visit;
    g_ptr_array_add(closure->pending, reached);
    if (!file->generated_text) return;
    EmbeddedFile generated = {file->path, file->generated_text, strlen(file->generated_text)};
    g_array_append_val(closure->generated, generated);
}

// A folder for quoted includes alone cannot hide a system header.
static void note_include(Closure *closure, const SourceFile *from, const OutlineItem *item,
                         const Inclusion *inclusion) {
    if (!inclusion->file) {
        if (header_is_generator(item->text))
            add_once(closure->folder_flags, arena_printf(closure->reach->arena, "-iquote%s", from->folder));
        closure->lacks_header |= inclusion->is_missing;
        if (!inclusion->is_missing) add_once(closure->system_headers, item->text);
        return;
    }
    inclusion->file->is_included |= strcmp(inclusion->file->path, closure->source->path) != 0;
    visit_later(closure, inclusion->file);
    if (!inclusion->guessed_folder) return;
    g_autofree char *flag = g_strconcat(item->is_angled ? "-I" : "-iquote", inclusion->guessed_folder, NULL);
    if (has_string(closure->folder_flags, flag)) return;
    g_ptr_array_add(closure->folder_flags, (char *)arena_strdup(closure->reach->arena, flag));
    if (!has_string(closure->folders, inclusion->guessed_folder))
        g_ptr_array_add(closure->folders, g_strdup(inclusion->guessed_folder));
}

static void note_file(Closure *closure, const ReachedFile *reached) {
    closure->source->weight += g_bytes_get_size(reached->file->text);
    for (size_t i = 0; i < reached->file->outline.count; i++) {
        const OutlineItem *item = &reached->file->outline.items[i];
        if (!reached->states[i].is_reached) continue;
        closure->has_gpu_code |= item->kind == OUTLINE_GPU_CODE;
        if (item->kind == OUTLINE_INCLUDE)
            note_include(closure, reached->file, item, &reached->states[i].inclusion);
        if (item->kind != OUTLINE_DEFINE) continue;
        closure->source->alters_system_headers |= alters_system_headers(item->text);
        closure->altered |= libraries_altered_by(item->text);
    }
}

// Whether its own text has a call that a model knows to acquire or release.
static bool calls_modelled(const Survey *survey, const SourceFile *file) {
    g_autoptr(Wrappers) wrappers = wrappers_new(survey->calls);
    const GArray *mentions = source_file_mentions(file);
    for (const Mention *each = (Mention *)mentions->data; each < (Mention *)mentions->data + mentions->len;
         each++)
        if (each->kind == MENTION_USE && wrappers_include(wrappers, each, NULL)) return true;
    return false;
}

static void describe_source(const Survey *survey, Reach *reach, Source *source, SourceFile *file) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GPtrArray) system_headers = g_ptr_array_new();
    g_autoptr(GPtrArray) folder_flags = g_ptr_array_new();
    g_autoptr(GArray) generated = g_array_new(true, false, sizeof(EmbeddedFile));
    Closure closure = {reach,
                       source,
                       pending,
                       system_headers,
                       folder_flags,
                       survey->project->assumed_folders,
                       .generated = generated};
    reach->visit++;
    visit_later(&closure, file);
    for (guint i = 0; i < pending->len; i++) note_file(&closure, pending->pdata[i]);
    source->is_peripheral = closure.lacks_header && !closure.has_gpu_code && source->language != LANGUAGE_C &&
                            !calls_modelled(survey, file);
    source->system_headers = list_in_arena(reach->arena, system_headers);
    for (const char *const *header = source->system_headers; *header; header++)
        source->libraries |= libraries_of_header(survey->project->toolchain, *header) & ~closure.altered;
    source->folder_flags = list_in_arena(reach->arena, folder_flags);
    source->generated =
        arena_copy(reach->arena, generated->data, (generated->len + 1) * sizeof(EmbeddedFile));
}

static const char *const *with_assumed_macros(const Survey *survey, Reach *reach) {
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    if (reach->may_guess) assume_options(reach, survey->calls, chosen);
    for (const char *const *flag = reach->flags; *flag; flag++) g_ptr_array_add(flags, (char *)*flag);
    for (guint i = 0; i < chosen->len; i++) {
        g_ptr_array_add(flags, (char *)arena_printf(reach->arena, "-D%s", (char *)chosen->pdata[i]));
        if (!has_string(survey->project->assumed_macros, chosen->pdata[i]))
            g_ptr_array_add(survey->project->assumed_macros, g_strdup(chosen->pdata[i]));
    }
    return list_in_arena(reach->arena, flags);
}

static SourceFile *file_of(const Survey *survey, const Source *source) {
    return g_hash_table_lookup(survey->files->by_path, source->path);
}

static void survey_group(const Survey *survey, const GPtrArray *group) {
    const Source *first = group->pdata[0];
    survey->files->charset = charset_of_flags(first->flags);
    Reach *reach = reach_new(survey->files->arena, survey->finder, first->flags, !first->is_in_database);
    for (guint i = 0; i < group->len; i++) g_ptr_array_add(reach->roots, file_of(survey, group->pdata[i]));
    reach_add_forced_headers(reach, survey->files);
    const char *const *flags = with_assumed_macros(survey, reach);
    reach_keep(reach, NULL);
    focus_note_includers(reach, group->len);
    for (guint i = 0; i < group->len; i++) {
        Source *source = group->pdata[i];
        source->flags = flags;
        describe_source(survey, reach, source, reach->roots->pdata[i]);
    }
    openings_find(reach, survey->project->toolchain, group);
    reach_free(reach);
}

// Takes the sources that are like `first` out of `waiting`.
static GPtrArray *take_group(GPtrArray *waiting) {
    GPtrArray *group = g_ptr_array_new();
    const Source *first = waiting->pdata[0];
    guint kept = 0;
    for (guint i = 0; i < waiting->len; i++) {
        Source *source = waiting->pdata[i];
        if (source->flags == first->flags && source->is_in_database == first->is_in_database)
            g_ptr_array_add(group, source);
        else
            waiting->pdata[kept++] = source;
    }
    g_ptr_array_set_size(waiting, (int)kept);
    return group;
}

static void survey_all(const Survey *survey, GPtrArray *waiting) {
    while (waiting->len) {
        g_autoptr(GPtrArray) group = take_group(waiting);
        survey_group(survey, group);
    }
}

static bool is_found_header(const Source *source) {
    return !source->is_named && path_is_header(source->path);
}

// Why a header that was found in a folder gets no parse of its own, or NULL.
static const char *reason_to_pass_over(const Survey *survey, const Source *source, bool has_others) {
    if (source->failure)
        return g_hash_table_contains(survey->files->refused, source->path) ? NULL : source->failure;
    const SourceFile *file = file_of(survey, source);
    if (file->is_included) return "it is included only in branches that were not compiled";
    return has_others && !file->outline.has_gpu_code ? "no source includes it" : NULL;
}

// A header in a named folder is analysed through its includers. One with none is parsed alone, if it has GPU
// code or if the folder has only headers.
static void survey_lone_headers(const Survey *survey, GArray *sources, bool has_others) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint i = 0; i < sources->len; i++) {
        Source *source = &g_array_index(sources, Source, i);
        if (source->passed_over || !is_found_header(source)) continue;
        source->passed_over = reason_to_pass_over(survey, source, has_others);
        if (!source->passed_over && !source->failure) g_ptr_array_add(waiting, source);
    }
    survey_all(survey, waiting);
}

void survey_sources(SourceFiles *files, IncludeFinder *finder, LifetimeCalls calls, Project *project) {
    Survey survey = {files, finder, calls, project};
    GArray *sources = project->sources;
    choose_builds(files, finder, sources);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint i = 0; i < sources->len; i++) {
        Source *source = &g_array_index(sources, Source, i);
        if (!source->failure && !source->passed_over && !is_found_header(source))
            g_ptr_array_add(waiting, source);
    }
    bool has_others = waiting->len > 0;
    survey_all(&survey, waiting);
    survey_lone_headers(&survey, sources, has_others);
}
