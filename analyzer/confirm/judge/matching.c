// Gives each lost buffer and each misuse to the finding that explains it. A finding's buffers are those of
// its family that were acquired by its own chain of calls: passing through its line is not enough, since a
// wrapper may acquire other things on the way.
#include "confirm/judge/matching.h"

#include "confirm/judge/conditions.h"
#include "confirm/judge/families.h"

enum { SCORE_BY_FUNCTION = 1, SCORE_FOR_PLACE = 2, SCORE_FOR_STEP = 4, SCORE_FOR_FAILURE = 1 << 16 };

typedef struct {
    const Execution *run;
    Places *places;
    GArray *results;
} Matcher;

// ---- Scores; 0 means no match

static int score_by_function(const Stack *stack, const Finding *finding) {
    for (size_t i = 0; i < stack->frame_count; i++)
        if (!stack->frames[i].path && frame_is_in(&stack->frames[i], finding->function))
            return SCORE_BY_FUNCTION;
    return 0;
}

// Counts the calls that match. A finding is reported once however many callers reach it, so the calls further
// out than its own line may differ.
static size_t follow(Places *places, const Stack *stack, const Acquisition *acquisition, Location where) {
    const Location *calls = acquisition->calls;
    size_t count = acquisition->call_count, found = stack_follows(places, stack, calls, count);
    for (size_t i = 1; !found && i < count; i++)
        if (calls[i].line >= where.line && calls[i].line <= MAX(where.line, where.end_line) &&
            g_strcmp0(calls[i].path, where.path) == 0)
            found = stack_follows(places, stack, calls + i, count - i);
    return found;
}

typedef struct {
    int score;            // for the acquisition whose family and site fit best
    bool is_of_family;    // of any acquisition
    bool may_be_any_site; // the finding does not say where such a buffer comes from
} Fit;

static Fit fit_buffer(Places *places, const Finding *finding, const Stack *stack, TraceKind kind) {
    const Signature *signature = &finding->signature;
    Fit fit = {0, !signature->acquisition_count, !signature->acquisition_count};
    for (size_t i = 0; i < signature->acquisition_count; i++) {
        const Acquisition *acquisition = &signature->acquisitions[i];
        if (!family_admits(acquisition, kind, stack)) continue;
        int score = SCORE_FOR_STEP * (int)follow(places, stack, acquisition, finding->where);
        fit = (Fit){MAX(fit.score, score), true, fit.may_be_any_site || !acquisition->call_count};
    }
    return fit;
}

static int score_origin(Places *places, const Origin *origin, const Finding *finding) {
    if (rule_is_misuse(finding->rule) || rule_is(finding->rule, "churn-in-loop")) return 0;
    Fit fit = fit_buffer(places, finding, origin->stack, origin->kind);
    if ((fit.score || fit.may_be_any_site) && stack_passes(places, origin->stack, finding->where))
        return fit.score + SCORE_FOR_PLACE;
    return fit.score || !fit.is_of_family ? fit.score : score_by_function(origin->stack, finding);
}

static bool rule_describes(const RuleInfo *rule, MisuseKind kind) {
    if (kind == MISUSE_RELEASE_RACE) return rule_is(rule, "release-races-stream");
    if (kind == MISUSE_ALLOCATION_RACE) return rule_is(rule, "use-races-allocation");
    if (kind == MISUSE_RELEASE_IN_CALLBACK) return rule_is(rule, "release-in-callback");
    if (rule_is_race(rule)) return false;
    if (rule_is(rule, "mismatched-free"))
        return kind != MISUSE_DOUBLE_RELEASE && kind != MISUSE_USE_AFTER_RELEASE;
    if (kind == MISUSE_WRONG_CALL || kind == MISUSE_INTERIOR) return false;
    if (rule_is(rule, "double-free")) return kind != MISUSE_USE_AFTER_RELEASE;
    if (rule_is(rule, "use-after-free")) return kind == MISUSE_USE_AFTER_RELEASE;
    return rule_is_misuse(rule); // a stale pointer, which may be used or released
}

// A dangling pointer is reported where it escapes, so its later uses are known by the buffer alone.
static int score_misuse(Places *places, const Misuse *misuse, const Finding *finding) {
    if (!rule_describes(finding->rule, misuse->kind)) return 0;
    Fit fit = misuse->acquired_at ? fit_buffer(places, finding, misuse->acquired_at, misuse->buffer_kind)
                                  : (Fit){0, true, true};
    if ((fit.score || fit.may_be_any_site) && stack_passes(places, misuse->stack, finding->where))
        return fit.score + 2 * SCORE_FOR_STEP;
    // Only the first use has a finding, and the later ones belong to it.
    bool takes_any_use = rule_is(finding->rule, "escape-dangling") ||
                         misuse->kind == MISUSE_USE_AFTER_RELEASE || misuse->kind == MISUSE_ALLOCATION_RACE;
    if (fit.score && takes_any_use) return SCORE_FOR_PLACE;
    return fit.is_of_family ? score_by_function(misuse->stack, finding) : 0;
}

// ---- Assignment. A finding that the project has silenced keeps its buffers however they were lost.

static Result *result_at(const Matcher *matcher, size_t index) {
    return &g_array_index(matcher->results, Result, index);
}

static bool has_losses(const Result *result, const Process *process) {
    for (size_t i = 0; i < result->origins->len; i++) {
        const Origin *origin = result->origins->pdata[i];
        if (origin->lost_count && origin->process == process) return true;
    }
    return false;
}

// Findings that fit equally well, such as two fields on one line, take a process's losses in turn. One that
// needs no condition goes first.
static bool goes_before(const Result *result, const Result *other, const Process *process) {
    bool has_some = has_losses(result, process);
    if (has_some != has_losses(other, process)) return !has_some;
    return result->finding.signature.condition < other->finding.signature.condition;
}

static void assign_loss(const Matcher *matcher, Origin *origin, GPtrArray *unexplained) {
    Result *best = NULL;
    int most = 0;
    for (size_t i = 0; i < matcher->results->len; i++) {
        Result *result = result_at(matcher, i);
        int score = score_origin(matcher->places, origin, &result->finding);
        if (!score) continue;
        if (!result->is_screened_out && lacks_failed_call(matcher->run, &result->finding, origin)) {
            result->other_loss = LOST_WITHOUT_FAILURE;
            continue;
        }
        // The error path explains a buffer better than a finding about where it would otherwise have gone.
        if (score > SCORE_BY_FUNCTION && saw_failed_call(&result->finding, origin))
            score += SCORE_FOR_FAILURE;
        if (!result->other_loss) result->other_loss = LOST_TO_OTHER_FINDING;
        if (score < most || (score == most && !goes_before(result, best, origin->process))) continue;
        best = result;
        most = score;
    }
    if (most == SCORE_BY_FUNCTION) best->is_matched_by_function = true;
    g_ptr_array_add(best ? best->origins : unexplained, origin);
}

static void assign_misuse(const Matcher *matcher, Misuse *misuse, GPtrArray *unexplained) {
    Result *best = NULL;
    int most = 0;
    for (size_t i = 0; i < matcher->results->len; i++) {
        int score = score_misuse(matcher->places, misuse, &result_at(matcher, i)->finding);
        if (score <= most) continue;
        best = result_at(matcher, i);
        most = score;
    }
    if (most == SCORE_BY_FUNCTION) best->is_matched_by_function = true;
    g_ptr_array_add(best ? best->misuses : unexplained, misuse);
}

// An origin that lost nothing is evidence for every finding that it fits.
static void share_origin(const Matcher *matcher, Origin *origin) {
    for (size_t i = 0; i < matcher->results->len; i++) {
        Result *result = result_at(matcher, i);
        if (score_origin(matcher->places, origin, &result->finding) > SCORE_BY_FUNCTION)
            g_ptr_array_add(result->origins, origin);
    }
}

// ---- Second thoughts, once the unexplained losses are known

static bool may_have_replaced(Places *places, const Result *result, const Origin *lost) {
    for (size_t i = 0; i < result->origins->len; i++) {
        const Origin *refill = result->origins->pdata[i];
        if (refill->process == lost->process && refill->kind == lost->kind &&
            lost->lost_count <= refill->acquired && lost->last_lost_tick < refill->last_acquired_tick &&
            stack_passes(places, refill->stack, result->finding.where))
            return true;
    }
    return false;
}

static bool knows_only_the_new_buffer(const Finding *finding) {
    for (size_t i = 0; i < finding->signature.acquisition_count; i++) {
        const Acquisition *acquisition = &finding->signature.acquisitions[i];
        if (acquisition->call_count && acquisition->calls[0].line != finding->where.line) return false;
    }
    return true;
}

// A saved report may name no family, and then it names no filler either.
static bool may_be_from_filler(const Signature *signature, const Origin *lost) {
    return !signature->acquisition_count || !signature->acquisitions[0].family ||
           stack_enters(lost->stack, signature->filler);
}

static int compare_origins(const void *a, const void *b) {
    return (int)(*(Origin *const *)a)->number - (int)(*(Origin *const *)b)->number;
}

// The analysis may know which function filled a field first, without knowing by which of its calls.
static void find_predecessor(Places *places, Result *result, GPtrArray *unexplained) {
    if (!rule_is(result->finding.rule, "overwritten") || !knows_only_the_new_buffer(&result->finding)) return;
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    bool is_one_site = true;
    for (size_t i = 0; i < unexplained->len; i++) {
        Origin *lost = unexplained->pdata[i];
        if (!may_have_replaced(places, result, lost)) continue;
        result->may_have_predecessor = true;
        if (!may_be_from_filler(&result->finding.signature, lost)) continue;
        g_ptr_array_add(candidates, lost);
        is_one_site &= lost->stack == ((Origin *)candidates->pdata[0])->stack;
    }
    result->is_matched_by_order = candidates->len && is_one_site;
    for (size_t i = 0; result->is_matched_by_order && i < candidates->len; i++) {
        g_ptr_array_remove(unexplained, candidates->pdata[i]);
        g_ptr_array_add(result->origins, candidates->pdata[i]);
    }
    g_ptr_array_sort(result->origins, compare_origins);
}

// Moves to `dropped` the buffers of objects that were never destroyed, of which their destructor is innocent.
static void drop_undestroyed(const Execution *run, Result *result, const GPtrArray *unexplained,
                             GPtrArray *dropped) {
    for (size_t i = result->is_screened_out ? 0 : result->origins->len; i-- > 0;) {
        if (!lacks_destruction(run, &result->finding, result->origins->pdata[i], unexplained)) continue;
        g_ptr_array_add(dropped, g_ptr_array_remove_index(result->origins, i));
        result->other_loss = LOST_WITH_ITS_OWNER;
    }
}

Unexplained match_results(const Execution *run, Places *places, GArray *results) {
    Matcher matcher = {run, places, results};
    Unexplained unexplained = {g_ptr_array_new(), g_ptr_array_new()};
    for (size_t i = 0; i < run->origins->len; i++) {
        Origin *origin = run->origins->pdata[i];
        if (origin->lost_count)
            assign_loss(&matcher, origin, unexplained.origins);
        else
            share_origin(&matcher, origin);
    }
    GPtrArray *dropped = g_ptr_array_new();
    for (size_t i = 0; i < results->len; i++)
        find_predecessor(places, result_at(&matcher, i), unexplained.origins);
    for (size_t i = 0; i < results->len; i++)
        drop_undestroyed(run, result_at(&matcher, i), unexplained.origins, dropped);
    g_ptr_array_extend_and_steal(unexplained.origins, dropped);
    g_ptr_array_sort(unexplained.origins, compare_origins);
    for (size_t i = 0; i < run->misuses->len; i++)
        assign_misuse(&matcher, run->misuses->pdata[i], unexplained.misuses);
    return unexplained;
}
