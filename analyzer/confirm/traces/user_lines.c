// No wrapper is known by its name. A function is one if each of its callers gets its buffers from one line in
// it, whereas a constructor gives each caller buffers from several. The user's line is the outermost call of
// a wrapper that has several callers, looking no further out than the first function that is no wrapper.
#include "confirm/traces/user_lines.h"

// How one function acquires one kind of memory, in the whole run.
typedef struct {
    uint64_t callers;
    uint64_t ways; // pairs of a caller's line and a line of its own
} Usage;

typedef struct {
    GHashTable *usages; // by function
    GHashTable *seen;   // the keys of the callers and ways counted
} Census;

static const char *or_empty(const char *text) { return text ? text : ""; }

static char *function_key(const Frame *frame, TraceKind kind) {
    return g_strdup_printf("%d\n%s\n%s", kind, or_empty(frame->function), or_empty(frame->path));
}

static void count_frame(Census *census, const Stack *stack, size_t index, TraceKind kind) {
    const Frame *frame = &stack->frames[index], none = {0};
    const Frame *caller = index + 1 < stack->frame_count ? frame + 1 : &none;
    g_autofree char *key = function_key(frame, kind);
    Usage *usage = g_hash_table_lookup(census->usages, key);
    if (!usage) g_hash_table_insert(census->usages, g_strdup(key), usage = g_new0(Usage, 1));
    char *call = g_strdup_printf("%s\n%s:%u", key, or_empty(caller->path ? caller->path : caller->function),
                                 caller->line);
    usage->ways += g_hash_table_add(census->seen, g_strdup_printf("%s\n%u", call, frame->line));
    usage->callers += g_hash_table_add(census->seen, call);
}

// The function that marks a block is the pool itself.
static size_t telling_index(const Census *census, const Stack *stack, TraceKind kind) {
    size_t chosen = kind == KIND_BLOCK && stack->frame_count > 1;
    for (size_t i = chosen; i + 1 < stack->frame_count; i++) {
        g_autofree char *key = function_key(&stack->frames[i], kind);
        const Usage *usage = g_hash_table_lookup(census->usages, key);
        if (!stack->frames[i].path && stack->frames[i + 1].path) chosen = i + 1;
        if (!stack->frames[i + 1].path && stack->frames[chosen].path) continue;
        if (2 * usage->ways > 3 * usage->callers) break;
        if (usage->callers > 1) chosen = i + 1;
    }
    return chosen;
}

static const UserLine *intern(Execution *run, GHashTable *lines, const Stack *stack, TraceKind kind) {
    Frame frame = stack->frame_count ? stack->frames[stack->user_frame] : (Frame){.function = stack->call};
    char *key =
        g_strdup_printf("%d\n%s:%u", kind, or_empty(frame.path ? frame.path : frame.function), frame.line);
    UserLine *line = g_hash_table_lookup(lines, key);
    if (!line) *(line = ARENA_NEW(run->arena, UserLine)) = (UserLine){frame, kind};
    g_hash_table_insert(lines, key, line);
    return line;
}

void user_lines_assign(Execution *run) {
    g_autoptr(GHashTable) usages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    Census census = {usages, seen};
    for (size_t i = 0; i < run->origins->len; i++) {
        const Origin *origin = run->origins->pdata[i];
        if (!g_hash_table_add(counted, origin->stack)) continue;
        for (size_t j = 0; j < origin->stack->frame_count; j++)
            count_frame(&census, origin->stack, j, origin->kind);
    }
    for (size_t i = 0; i < run->origins->len; i++) {
        const Origin *origin = run->origins->pdata[i];
        if (origin->stack->user_line) continue;
        origin->stack->user_frame = telling_index(&census, origin->stack, origin->kind);
        origin->stack->user_line = intern(run, lines, origin->stack, origin->kind);
    }
}
