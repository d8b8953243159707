// A frame is at a place if it has its line in the same file, wherever that file was when it was compiled.
#include "confirm/judge/places.h"

#include "report/source.h"

#include <string.h>

enum { MOST_LEADING_LINES = 8 };

struct Places {
    GHashTable *run_paths;  // those in the run's frames
    GHashTable *same_files; // a finding's path to the run's path for that file, or NULL
    Sources *sources;
};

Places *places_new(const Execution *run) {
    Places *places = g_new(Places, 1);
    *places = (Places){g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_new(g_str_hash, g_str_equal),
                       sources_new()};
    for (size_t i = 0; i < run->stacks->len; i++) {
        const Stack *stack = run->stacks->pdata[i];
        for (size_t j = 0; j < stack->frame_count; j++)
            if (stack->frames[j].path) g_hash_table_add(places->run_paths, (void *)stack->frames[j].path);
    }
    return places;
}

void places_free(Places *places) {
    g_hash_table_unref(places->run_paths);
    g_hash_table_unref(places->same_files);
    sources_free(places->sources);
    g_free(places);
}

// ---- Files. The program may have been built in another folder, or on another machine.

static size_t common_last_components(const char *a, const char *b) {
    size_t components = 0;
    for (size_t i = strlen(a), j = strlen(b); i > 0 && j > 0 && a[i - 1] == b[j - 1]; i--, j--)
        components += a[i - 1] == '/';
    return components;
}

static bool are_different_files(const char *a, const char *b) {
    g_autofree char *first = NULL;
    g_autofree char *second = NULL;
    return g_file_test(a, G_FILE_TEST_IS_REGULAR) && g_file_test(b, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(a, &first, NULL, NULL) && g_file_get_contents(b, &second, NULL, NULL) &&
           strcmp(first, second) != 0;
}

static const char *closest_run_path(const Places *places, const char *path) {
    const char *best = NULL;
    size_t most = 0;
    GHashTableIter paths;
    void *candidate = NULL;
    for (g_hash_table_iter_init(&paths, places->run_paths);
         g_hash_table_iter_next(&paths, &candidate, NULL);) {
        size_t common = common_last_components(path, candidate);
        if (common <= most || are_different_files(path, candidate)) continue;
        best = candidate;
        most = common;
    }
    return best;
}

static const char *run_path_for(Places *places, const char *path) {
    void *known = NULL;
    if (g_hash_table_lookup_extended(places->same_files, path, NULL, &known)) return known;
    const char *found =
        g_hash_table_contains(places->run_paths, path) ? path : closest_run_path(places, path);
    g_hash_table_insert(places->same_files, (void *)path, (void *)found);
    return found;
}

// ---- Frames

// Whether a line, as far as a column (0 for all of it), neither ends a statement nor completes a call.
static bool only_opens(Places *places, const char *path, uint32_t number, uint32_t column) {
    SourceLine line;
    if (!sources_line(places->sources, path, number, &line)) return false;
    size_t end = column ? source_line_offset(line, column) : line.length;
    for (size_t i = 0; i < end; i++)
        if (strchr(";{})", line.text[i])) return false;
    return true;
}

// Compilers put a call on the line where the macro around it begins, and nvcc where its statement does.
static bool leads_to(Places *places, uint32_t first, Location where) {
    if (where.line - first > MOST_LEADING_LINES) return false;
    for (uint32_t line = first; line < where.line; line++)
        if (!only_opens(places, where.path, line, 0)) return false;
    return only_opens(places, where.path, where.line, MAX(where.column, 1));
}

bool frame_is_at(Places *places, const Frame *frame, Location where) {
    if (!frame->path || !where.path || frame->line > MAX(where.line, where.end_line)) return false;
    return (frame->line >= where.line || leads_to(places, frame->line, where)) &&
           g_strcmp0(frame->path, run_path_for(places, where.path)) == 0;
}

// The compiler names its copies of a function "name.constprop.0" and the like.
bool frame_is_in(const Frame *frame, const char *function) {
    return function && frame->function && g_str_has_prefix(frame->function, function) &&
           strchr(".<", frame->function[strlen(function)]);
}

// ---- Stacks

// The index of the first frame at a place, inwards from frame `outer`; or `outer` if there is none.
static size_t find_inside(Places *places, const Stack *stack, size_t outer, Location where) {
    for (size_t i = outer; i-- > 0;)
        if (frame_is_at(places, &stack->frames[i], where)) return i;
    return outer;
}

bool stack_passes(Places *places, const Stack *stack, Location where) {
    return stack && find_inside(places, stack, stack->frame_count, where) < stack->frame_count;
}

bool stack_enters(const Stack *stack, const char *function) {
    for (size_t i = 0; stack && i < stack->frame_count; i++)
        if (frame_is_in(&stack->frames[i], function)) return true;
    return false;
}

static bool has_lines_between(const Stack *stack, size_t inner, size_t outer) {
    for (size_t i = inner; i < outer; i++)
        if (stack->frames[i].path) return true;
    return false;
}

// A tail call leaves no frame, and recursion or a modelled function adds some. So a call may be missing, or a
// frame be extra; but a frame that stands in a missing call's place is another way.
static size_t follow_from(Places *places, const Stack *stack, size_t frame, const Location *calls,
                          size_t count) {
    size_t found = 1;
    bool lacks_call = false;
    for (size_t i = 1; i < count; i++) {
        size_t next = find_inside(places, stack, frame, calls[i]);
        if (lacks_call && has_lines_between(stack, next + 1, frame)) return 0;
        lacks_call = next == frame;
        found += !lacks_call;
        frame = next;
    }
    return lacks_call && has_lines_between(stack, 0, frame) ? 0 : found;
}

size_t stack_follows(Places *places, const Stack *stack, const Location *calls, size_t count) {
    size_t most = 0;
    for (size_t i = 0; stack && count && i < stack->frame_count; i++) {
        if (!frame_is_at(places, &stack->frames[i], calls[0])) continue;
        size_t found = follow_from(places, stack, i, calls, count);
        most = MAX(most, found);
    }
    return most;
}
