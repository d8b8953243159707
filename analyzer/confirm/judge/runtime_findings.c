// Writes findings for the leaks and misuses that the run showed and the analysis had not.
#include "confirm/judge/runtime_findings.h"

#include "confirm/judge/conditions.h"
#include "confirm/judge/growth.h"
#include "confirm/judge/wording.h"
#include "report/source.h"

static Location place_of(const Frame *frame) { return (Location){.path = frame->path, .line = frame->line}; }

// Debug information has no columns, so the finding covers its line from the first word on.
static Location text_of_line(Location where) {
    g_autoptr(Sources) sources = sources_new();
    SourceLine line;
    if (!sources_line(sources, where.path, where.line, &line)) return where;
    size_t indent = 0;
    while (indent < line.length && g_ascii_isspace(line.text[indent])) indent++;
    return (Location){where.path, where.line, line.skipped + indent + 1, where.line,
                      line.skipped + line.length + 1};
}

// Without source lines, the finding is placed on the file that holds the code.
static Finding finding_at(const RuleInfo *rule, const Stack *stack, const Frame *frame) {
    Finding finding = {rule, rule->level, .subject = stack->call, .function = frame ? frame->function : NULL};
    if (frame && frame->path) finding.where = text_of_line(place_of(frame));
    for (size_t i = stack->address_count; !finding.where.path && i-- > 0;)
        if (stack->addresses[i].module) finding.where.path = stack->addresses[i].module->path;
    return finding;
}

Finding finding_at_call(const RuleInfo *rule, const Stack *stack) {
    return finding_at(rule, stack, stack->frames);
}

Finding finding_at_user_line(const RuleInfo *rule, const Stack *stack) {
    return finding_at(rule, stack, stack->frame_count ? &stack->frames[stack->user_frame] : NULL);
}

static void append_steps(Execution *run, GArray *steps, const Stack *stack, const char *action,
                         bool is_acquisition) {
    unsigned depth = 0;
    for (size_t i = stack ? stack->frame_count : 0; i-- > 0;) {
        const Frame *frame = &stack->frames[i], *callee = i ? frame - 1 : NULL;
        if (!frame->path) continue;
        const char *text =
            callee ? arena_printf(run->arena, "calls `%s`", callee->function ? callee->function : "?")
                   : arena_printf(run->arena, "%s by `%s`", action, stack->call);
        g_array_append_vals(steps, &(TraceStep){place_of(frame), text, depth++, !callee, is_acquisition}, 1);
    }
}

static void set_trace(Execution *run, Finding *finding, const GArray *steps) {
    finding->trace_count = steps->len;
    if (steps->len) finding->trace = arena_copy(run->arena, steps->data, steps->len * sizeof(TraceStep));
}

static void add_note(Execution *run, Finding *finding, const char *prefix, const Stack *stack) {
    if (!stack) return;
    const char **notes = ARENA_ARRAY(run->arena, const char *, finding->note_count + 1);
    for (size_t i = 0; i < finding->note_count; i++) notes[i] = finding->notes[i];
    notes[finding->note_count++] = arena_printf(run->arena, "%s by %s", prefix, stack_text(run, stack));
    finding->notes = notes;
}

// Adds to the result that the run already has for this place, or starts one. Returns whether it is new.
static bool result_at(GArray *results, const Finding *finding, Result **result) {
    for (size_t i = results->len; i-- > 0;) {
        *result = &g_array_index(results, Result, i);
        if (!(*result)->is_runtime_only) break;
        const Finding *known = &(*result)->finding;
        if (known->rule == finding->rule && known->level == finding->level &&
            known->where.line == finding->where.line &&
            g_strcmp0(known->where.path, finding->where.path) == 0 &&
            g_strcmp0(known->function, finding->function) == 0)
            return false;
    }
    Result fresh = result_for(*finding);
    fresh.is_runtime_only = true;
    g_array_append_val(results, fresh);
    *result = &g_array_index(results, Result, results->len - 1);
    return true;
}

Result *runtime_result_for(Execution *run, GArray *results, const Finding *finding,
                           const Stack *acquired_at) {
    Result *result = NULL;
    if (!result_at(results, finding, &result)) return result;
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(TraceStep));
    append_steps(run, steps, acquired_at, "acquired", true);
    set_trace(run, &result->finding, steps);
    add_note(run, &result->finding, "acquired", acquired_at);
    return result;
}

// ---- Leaks

static char *frame_key(const Frame *frame) { return g_strdup_printf("%s:%u", frame->path, frame->line); }

// Maps each line that mostly released buffers come through to their stack, or to NULL if there are several.
static GHashTable *lines_of_released_buffers(const Execution *run) {
    GHashTable *lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < run->origins->len; i++) {
        const Origin *origin = run->origins->pdata[i];
        for (size_t j = 0; origin->released > origin->lost_count && j < origin->stack->frame_count; j++) {
            if (!origin->stack->frames[j].path) continue;
            char *key = frame_key(&origin->stack->frames[j]);
            void *known = NULL;
            bool is_shared = g_hash_table_lookup_extended(lines, key, NULL, &known) && known != origin->stack;
            g_hash_table_insert(lines, key, is_shared ? NULL : origin->stack);
        }
    }
    return lines;
}

// A line that also makes buffers which are released is a shared wrapper, and its caller says more.
static const Frame *telling_frame(const Stack *stack, GHashTable *innocent_lines) {
    const Frame *innermost = NULL;
    for (size_t i = 0; i < stack->frame_count; i++) {
        const Frame *frame = &stack->frames[i];
        if (!frame->path) continue;
        g_autofree char *key = frame_key(frame);
        void *other = NULL;
        if (!g_hash_table_lookup_extended(innocent_lines, key, NULL, &other) || other == stack) return frame;
        if (!innermost) innermost = frame;
    }
    return innermost ? innermost : stack->frames;
}

// A buffer that is merely still live is no leak if the run was cut short, or a reset took it, or it is a
// library's, or its release could not be seen. Nor is a handle that a static variable keeps for the life of
// the process, as the analysis agrees.
static Level leak_level(const Origin *origin) {
    Repetition repetition = origin_repetition(origin);
    bool was_reclaimed = origin->reclaimed_count == origin->lost_count;
    if (was_reclaimed || origin->kept_count == origin->lost_count || origin->stack->is_inside_library ||
        may_be_released_unseen(origin))
        return repetition == REPEATS_WITH_THE_WORK ? LEVEL_WARNING : LEVEL_NOTE;
    if (process_ended_well(origin->process)) return LEVEL_WARNING;
    Repetition needed = origin->process->injected_failure ? REPEATS_WITH_THE_WORK : REPEATS_THROUGHOUT;
    return repetition >= needed ? LEVEL_WARNING : LEVEL_NOTE;
}

static const char *leak_message(Execution *run, const Origin *origin, Level level) {
    const char *call = origin->stack->call;
    if (level == LEVEL_NOTE)
        return arena_printf(run->arena, "what `%s` acquires here was still held at the end", call);
    return arena_printf(run->arena, "what `%s` acquires here is not released", call);
}

static void add_leak(Execution *run, Origin *origin, GHashTable *innocent_lines, GArray *results) {
    // A reset is a fair way to release what was made once.
    if (origin->reclaimed_count == origin->lost_count && origin_repetition(origin) < REPEATS_THROUGHOUT)
        return;
    // What a pool still has cached is no leak. Its lost blocks are, at their own lines.
    if (origin->slab_count == origin->lost_count) return;
    const RuleInfo *rule = runtime_rule(RULE_RUNTIME_LEAK);
    Finding finding = origin->kind == KIND_BLOCK
                          ? finding_at_user_line(rule, origin->stack)
                          : finding_at(rule, origin->stack, telling_frame(origin->stack, innocent_lines));
    finding.level = leak_level(origin);
    finding.message = leak_message(run, origin, finding.level);
    g_ptr_array_add(runtime_result_for(run, results, &finding, origin->stack)->origins, origin);
}

// ---- Misuse

static void add_misuse(Execution *run, Misuse *misuse, GArray *results) {
    static const RuleInfo double_free = {"double-free", "release", LEVEL_ERROR};
    static const RuleInfo use_after_free = {"use-after-free", "release", LEVEL_ERROR};
    static const RuleInfo mismatched_free = {"mismatched-free", "release", LEVEL_ERROR};
    static const RuleInfo release_race = {"release-races-stream", "stream", LEVEL_WARNING};
    static const RuleInfo allocation_race = {"use-races-allocation", "stream", LEVEL_WARNING};
    static const RuleInfo in_callback = {"release-in-callback", "stream", LEVEL_ERROR};
    static const struct {
        const RuleInfo *rule;
        const char *fault;
    } kinds[] = {
        [MISUSE_DOUBLE_RELEASE] = {&double_free, "releases a buffer that is already released"},
        [MISUSE_WRONG_CALL] = {&mismatched_free, "cannot release this kind of memory"},
        [MISUSE_INTERIOR] = {&mismatched_free, "is given a pointer into the middle of a buffer"},
        [MISUSE_UNKNOWN] = {&mismatched_free, "is given a pointer that is no live buffer"},
        [MISUSE_USE_AFTER_RELEASE] = {&use_after_free, "uses a buffer after its release"},
        [MISUSE_RELEASE_RACE] = {&release_race, "releases a buffer that queued work may still use"},
        [MISUSE_ALLOCATION_RACE] = {&allocation_race,
                                    "uses a buffer on a stream that is not ordered after its allocation"},
        [MISUSE_RELEASE_IN_CALLBACK] = {&in_callback, "releases a buffer inside a stream's host function"},
    };
    const Stack *stack = misuse->stack;
    Finding finding = finding_at_call(kinds[misuse->kind].rule, stack);
    Result *result = NULL;
    if (result_at(results, &finding, &result)) {
        g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(TraceStep));
        append_steps(run, steps, misuse->acquired_at, "acquired", true);
        append_steps(run, steps, misuse->released_at, "released", false);
        append_steps(run, steps, stack, "misused", false);
        set_trace(run, &result->finding, steps);
        result->finding.message = arena_printf(run->arena, "`%s` %s", stack->call, kinds[misuse->kind].fault);
        add_note(run, &result->finding, "acquired", misuse->acquired_at);
        add_note(run, &result->finding, "released", misuse->released_at);
    }
    g_ptr_array_add(result->misuses, misuse);
}

void add_runtime_results(Execution *run, Unexplained unexplained, GArray *results) {
    g_autoptr(GHashTable) innocent_lines = lines_of_released_buffers(run);
    for (size_t i = 0; i < unexplained.origins->len; i++)
        add_leak(run, unexplained.origins->pdata[i], innocent_lines, results);
    for (size_t i = 0; i < unexplained.misuses->len; i++)
        add_misuse(run, unexplained.misuses->pdata[i], results);
}
