// Matches call stacks to findings by their source lines. A finding's own line is often not where the buffer
// was acquired (it may be a store, or a helper's call), so the acquisitions in its trace count too.
#include "confirm/results.h"

#include <string.h>

enum { SCORE_BY_FUNCTION = 1, SCORE_FOR_PLACE = 2, SCORE_FOR_STEP = 4 };

struct Matcher {
    const Execution *run;
    GHashTable *run_paths;  // those in the run's frames
    GHashTable *same_files; // a finding's path to the run's path for that file, or NULL
};

Matcher *matcher_new(const Execution *run) {
    Matcher *matcher = g_new(Matcher, 1);
    *matcher =
        (Matcher){run, g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t i = 0; i < run->stacks->len; i++) {
        const Stack *stack = run->stacks->pdata[i];
        for (size_t j = 0; j < stack->frame_count; j++)
            if (stack->frames[j].path) g_hash_table_add(matcher->run_paths, (void *)stack->frames[j].path);
    }
    return matcher;
}

void matcher_free(Matcher *matcher) {
    g_hash_table_unref(matcher->run_paths);
    g_hash_table_unref(matcher->same_files);
    g_free(matcher);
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

static const char *closest_run_path(const Matcher *matcher, const char *path) {
    const char *best = NULL;
    size_t most = 0;
    GHashTableIter paths;
    void *candidate = NULL;
    for (g_hash_table_iter_init(&paths, matcher->run_paths);
         g_hash_table_iter_next(&paths, &candidate, NULL);) {
        size_t common = common_last_components(path, candidate);
        if (common <= most || are_different_files(path, candidate)) continue;
        best = candidate;
        most = common;
    }
    return best;
}

static const char *run_path_for(Matcher *matcher, const char *path) {
    void *known = NULL;
    if (g_hash_table_lookup_extended(matcher->same_files, path, NULL, &known)) return known;
    const char *found =
        g_hash_table_contains(matcher->run_paths, path) ? path : closest_run_path(matcher, path);
    g_hash_table_insert(matcher->same_files, (void *)path, (void *)found);
    return found;
}

bool matcher_stack_passes(Matcher *matcher, const Stack *stack, Location where) {
    for (size_t i = 0; stack && where.path && i < stack->frame_count; i++) {
        const Frame *frame = &stack->frames[i];
        bool is_on_line =
            frame->path && frame->line >= where.line && frame->line <= MAX(where.line, where.end_line);
        if (is_on_line && g_strcmp0(frame->path, run_path_for(matcher, where.path)) == 0) return true;
    }
    return false;
}

// ---- Scores; 0 means no match

// The compiler names its copies of a function "name.constprop.0" and the like.
static int score_by_function(const Stack *stack, const Finding *finding) {
    for (size_t i = 0; finding->function && i < stack->frame_count; i++) {
        const Frame *frame = &stack->frames[i];
        size_t length = strlen(finding->function);
        if (!frame->path && strncmp(frame->function, finding->function, length) == 0 &&
            strchr(".<", frame->function[length]))
            return SCORE_BY_FUNCTION;
    }
    return 0;
}

// Only the outermost acquisition identifies the buffer: the ones below it are in wrappers that others share.
static int score_by_trace(Matcher *matcher, const Stack *stack, const Finding *finding, bool *is_anchored) {
    unsigned outermost = UINT_MAX;
    for (size_t i = 0; i < finding->trace_count; i++)
        if (finding->trace[i].is_acquisition) outermost = MIN(outermost, finding->trace[i].depth);
    int score = 0;
    for (size_t i = 0; i < finding->trace_count; i++) {
        const TraceStep *step = &finding->trace[i];
        if (!step->is_acquisition || !matcher_stack_passes(matcher, stack, step->where)) continue;
        score += SCORE_FOR_STEP;
        *is_anchored |= step->depth == outermost;
    }
    return score;
}

static bool rule_is(const RuleInfo *rule, const char *id) { return strcmp(rule->id, id) == 0; }

bool rule_is_misuse(const RuleInfo *rule) {
    return rule_is(rule, "double-free") || rule_is(rule, "use-after-free") ||
           rule_is(rule, "mismatched-free") || rule_is(rule, "use-after-move") ||
           rule_is(rule, "escape-dangling");
}

static int score_origin(Matcher *matcher, const void *item, const Finding *finding) {
    const Stack *stack = ((const Origin *)item)->stack;
    if (rule_is_misuse(finding->rule) || rule_is(finding->rule, "churn-in-loop")) return 0;
    bool is_at_place = matcher_stack_passes(matcher, stack, finding->where), is_anchored = is_at_place;
    int score = score_by_trace(matcher, stack, finding, &is_anchored) + (is_at_place ? SCORE_FOR_PLACE : 0);
    return is_anchored ? score : score_by_function(stack, finding);
}

static bool rule_describes(const RuleInfo *rule, MisuseKind kind) {
    if (rule_is(rule, "mismatched-free"))
        return kind != MISUSE_DOUBLE_RELEASE && kind != MISUSE_USE_AFTER_RELEASE;
    if (kind == MISUSE_WRONG_CALL || kind == MISUSE_INTERIOR) return false;
    if (rule_is(rule, "double-free")) return kind != MISUSE_USE_AFTER_RELEASE;
    if (rule_is(rule, "use-after-free")) return kind == MISUSE_USE_AFTER_RELEASE;
    return rule_is_misuse(rule); // a stale pointer, which may be used or released
}

// A dangling pointer is reported where it escapes, so its later uses are known by the buffer alone.
static int score_misuse(Matcher *matcher, const void *item, const Finding *finding) {
    const Misuse *misuse = item;
    if (!rule_describes(finding->rule, misuse->kind)) return 0;
    bool is_same_buffer = false;
    int score = score_by_trace(matcher, misuse->acquired_at, finding, &is_same_buffer);
    if (matcher_stack_passes(matcher, misuse->stack, finding->where)) return score + 2 * SCORE_FOR_STEP;
    // Only the first use has a finding, and the later ones belong to it.
    bool takes_any_use =
        rule_is(finding->rule, "escape-dangling") || misuse->kind == MISUSE_USE_AFTER_RELEASE;
    return is_same_buffer && takes_any_use ? SCORE_FOR_PLACE : score_by_function(misuse->stack, finding);
}

// ---- Assignment

typedef int (*Scorer)(Matcher *matcher, const void *item, const Finding *finding);

static bool has_losses(const Result *result, const Process *process) {
    for (size_t i = 0; i < result->origins->len; i++) {
        const Origin *origin = result->origins->pdata[i];
        if (origin->lost_count && origin->process == process) return true;
    }
    return false;
}

// Findings that fit equally well, such as two fields on one line, take a process's losses in turn.
static Result *best_result(Matcher *matcher, GArray *results, const void *item, Scorer scorer,
                           const Process *process) {
    Result *best = NULL;
    int most = 0;
    for (size_t i = 0; i < results->len; i++) {
        Result *result = &g_array_index(results, Result, i);
        int score = scorer(matcher, item, &result->finding);
        bool is_its_turn = best && score == most && has_losses(best, process) && !has_losses(result, process);
        if (score <= most && !is_its_turn) continue;
        best = result;
        most = score;
    }
    if (best && most == SCORE_BY_FUNCTION) best->is_matched_by_function = true;
    return best;
}

// An origin that lost nothing is evidence for every finding that it fits.
static void share_origin(Matcher *matcher, GArray *results, Origin *origin) {
    for (size_t i = 0; i < results->len; i++) {
        Result *result = &g_array_index(results, Result, i);
        if (score_origin(matcher, origin, &result->finding) > SCORE_BY_FUNCTION)
            g_ptr_array_add(result->origins, origin);
    }
}

static bool may_have_replaced(Matcher *matcher, const Result *result, const Origin *lost) {
    for (size_t i = 0; i < result->origins->len; i++) {
        const Origin *refill = result->origins->pdata[i];
        if (refill->process == lost->process && refill->kind == lost->kind &&
            lost->lost_count <= refill->acquired && lost->last_lost_tick < refill->last_acquired_tick &&
            matcher_stack_passes(matcher, refill->stack, result->finding.where))
            return true;
    }
    return false;
}

static bool traces_only_its_own_line(const Finding *finding) {
    for (size_t i = 0; i < finding->trace_count; i++) {
        const TraceStep *step = &finding->trace[i];
        if (step->is_acquisition && step->depth == 0 && step->where.line != finding->where.line) return false;
    }
    return true;
}

static int compare_origins(const void *a, const void *b) {
    return (int)(*(Origin *const *)a)->number - (int)(*(Origin *const *)b)->number;
}

// The analysis may know that a field is filled twice without knowing which call filled it first.
static void find_predecessor(Matcher *matcher, Result *result, GPtrArray *unexplained) {
    if (!rule_is(result->finding.rule, "overwritten") || !traces_only_its_own_line(&result->finding)) return;
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (size_t i = 0; i < unexplained->len; i++) {
        Origin *lost = unexplained->pdata[i];
        if (!may_have_replaced(matcher, result, lost)) continue;
        result->possible_predecessors +=
            !candidates->len || lost->stack != ((Origin *)candidates->pdata[0])->stack;
        g_ptr_array_add(candidates, lost);
    }
    for (size_t i = 0; result->possible_predecessors == 1 && i < candidates->len; i++) {
        g_ptr_array_remove(unexplained, candidates->pdata[i]);
        g_ptr_array_add(result->origins, candidates->pdata[i]);
    }
    g_ptr_array_sort(result->origins, compare_origins);
}

Unexplained matcher_assign(Matcher *matcher, GArray *results) {
    const Execution *run = matcher->run;
    Unexplained unexplained = {g_ptr_array_new(), g_ptr_array_new()};
    for (size_t i = 0; i < run->origins->len; i++) {
        Origin *origin = run->origins->pdata[i];
        if (!origin->lost_count) {
            share_origin(matcher, results, origin);
            continue;
        }
        Result *best = best_result(matcher, results, origin, score_origin, origin->process);
        g_ptr_array_add(best ? best->origins : unexplained.origins, origin);
    }
    for (size_t i = 0; i < results->len; i++)
        find_predecessor(matcher, &g_array_index(results, Result, i), unexplained.origins);
    for (size_t i = 0; i < run->misuses->len; i++) {
        Result *best = best_result(matcher, results, run->misuses->pdata[i], score_misuse, NULL);
        g_ptr_array_add(best ? best->misuses : unexplained.misuses, run->misuses->pdata[i]);
    }
    return unexplained;
}
