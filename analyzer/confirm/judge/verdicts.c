// Gives each finding its verdict. `not-reproduced` is said only where the run could have shown the fault and
// did not; whatever the run cannot speak to is `not-exercised`, with the reason.
#include "confirm/judge/verdicts.h"

#include "confirm/judge/conditions.h"
#include "confirm/judge/delta.h"
#include "confirm/judge/growth.h"
#include "confirm/judge/runtime_growth.h"
#include "confirm/judge/wording.h"
#include "report/words.h"

#include <inttypes.h>

typedef struct {
    Execution *run;
    Places *places;
} Judge;

static void conclude(Judge *judge, Result *result, Verdict verdict, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
static void conclude(Judge *judge, Result *result, Verdict verdict, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    result->verdict = verdict;
    result->reason = arena_strdup(judge->run->arena, reason);
}

// The tracked calls that were made from a line, directly or not.
typedef struct {
    bool any;
    uint64_t uses, releases, trims, acquired_and_released;
} Calls;

static Calls calls_through(Judge *judge, Location where) {
    Calls calls = {0};
    for (size_t i = 0; i < judge->run->stacks->len; i++) {
        const Stack *stack = judge->run->stacks->pdata[i];
        if (!stack_passes(judge->places, stack, where)) continue;
        calls.any = true;
        calls.uses += stack->uses;
        calls.releases += stack->releases;
        calls.trims += stack->trims;
    }
    for (size_t i = 0; calls.any && i < judge->run->origins->len; i++) {
        const Origin *origin = judge->run->origins->pdata[i];
        if (stack_passes(judge->places, origin->stack, where))
            calls.acquired_and_released += origin->released;
    }
    return calls;
}

// ---- Leaks

// A live buffer is known to be lost if its process ran to its end, or if more and more of them piled up.
static bool is_proven_lost(const Result *result, const Origin *origin) {
    return process_ended_well(origin->process) || result_grows(result, origin);
}

// Failing a call usually ends the program with an error, which must not hide the path that it was meant to
// reach.
static bool took_the_failing_path(const Result *result, const Origin *origin) {
    const Process *process = origin->process;
    return rule_is(result->finding.rule, "leak-on-path") && process->injected_failure &&
           (process->header.flags & TRACE_EXITED) && !process->is_cut_short;
}

typedef struct {
    uint64_t acquired, reclaimed;
    TraceKind kind; // KIND_COUNT for a mixture
    size_t processes;
    const Origin *first_lost;
    bool is_proven, is_on_failing_path;
} Tally;

static Tally tally_origins(Result *result) {
    Tally tally = {.kind = KIND_COUNT};
    const Origin *previous = NULL;
    for (size_t i = 0; i < result->origins->len; i++) {
        const Origin *origin = result->origins->pdata[i];
        tally.acquired += origin->acquired;
        if (!origin->lost_count) continue;
        tally.kind = !tally.first_lost || origin->kind == tally.kind ? origin->kind : KIND_COUNT;
        if (!tally.first_lost) tally.first_lost = origin;
        tally.processes += !previous || origin->process != previous->process;
        previous = origin;
        tally.reclaimed += origin->reclaimed_count;
        tally.is_proven |= is_proven_lost(result, origin);
        tally.is_on_failing_path |= took_the_failing_path(result, origin);
        result->count += origin->lost_count;
        result->bytes += origin->lost_bytes;
    }
    return tally;
}

static const char *amount_text(Judge *judge, const Result *result, const Tally *tally) {
    g_autoptr(GString) text = g_string_new(buffers_text(result->count, tally->kind).text);
    if (result->bytes) g_string_append_printf(text, " (%s)", bytes_text(result->bytes).text);
    if (tally->processes > 1)
        g_string_append_printf(text, " in %zu processes", tally->processes);
    else if (judge->run->processes->len > 1)
        g_string_append_printf(text, " in %s", process_text(tally->first_lost->process).text);
    return arena_strdup(judge->run->arena, text->str);
}

static const char *early_end_text(Judge *judge, const Process *process) {
    return process->is_cut_short
               ? "the trace ends"
               : arena_printf(judge->run->arena, "the process %s", ending_text(&process->header).text);
}

static void judge_losses(Judge *judge, Result *result, const Tally *tally) {
    const char *amount = amount_text(judge, result, tally), *verb = result->count == 1 ? "was" : "were";
    const char *end = early_end_text(judge, tally->first_lost->process);
    if (result->is_runtime_only && result->finding.level == LEVEL_NOTE) {
        if (tally->reclaimed) end = "the context ended";
        const char *state = tally->first_lost->kept_count ? "in a static variable" : "live";
        conclude(judge, result, VERDICT_NOT_EXERCISED, "%s %s %s when %s, which is no proof of a leak",
                 amount, verb, state, end);
        if (may_be_released_unseen(tally->first_lost))
            result->caveat = "CUPTI does not see a release in a global's destructor; link with `nvcc -cudart "
                             "shared` to tell";
        return;
    }
    if (!tally->is_proven && !tally->is_on_failing_path) {
        conclude(judge, result, VERDICT_NOT_EXERCISED,
                 "%s %s live when %s, and might have been released later", amount, verb, end);
        return;
    }
    conclude(judge, result, VERDICT_CONFIRMED, "%s %s never released, of %" PRIu64 " acquired", amount, verb,
             tally->acquired);
    result->fails_the_run = tally->is_proven && result->finding.level != LEVEL_NOTE;
    if (!tally->is_proven)
        result->caveat =
            arena_printf(judge->run->arena, "%s and the leak did not grow, so it does not fail the run", end);
    else if (tally->reclaimed)
        result->caveat = "the end of its context took the memory back";
    result_measure_growth(result);
    result->delta = delta_measure(judge->run, result);
}

static void judge_untaken_path(Judge *judge, Result *result, uint64_t acquired) {
    const Origin *origin = result->origins->pdata[0];
    const char *advice = "run with input that takes it";
    if (origin->next_numbered_call <= origin->process->numbered_calls &&
        origin->next_numbered_call != judge->run->launch.fail_call)
        advice = arena_printf(judge->run->arena,
                              "`--fail-call %" PRIu64 "` makes the next allocation or copy fail",
                              origin->next_numbered_call);
    conclude(judge, result, VERDICT_NOT_EXERCISED,
             "the losing path was not taken: the line acquired %" PRIu64
             " buffer%s, released on another path; %s",
             acquired, plural(acquired), advice);
}

static void judge_other_loss(Judge *judge, Result *result) {
    static const char *const reasons[] = {
        [LOST_TO_OTHER_FINDING] = "its buffers were lost, but another finding explains that at least as well",
        [LOST_WITHOUT_FAILURE] = "its buffers were lost in another way: the losing path needs a call to "
                                 "fail, and no tracked one did; try --fail-call N",
        [LOST_WITH_ITS_OWNER] = "the destructor seems not to have run: it released nothing, and the owner's "
                                "other buffers were lost too",
    };
    conclude(judge, result, VERDICT_NOT_EXERCISED, "%s", reasons[result->other_loss]);
}

// That all were released refutes only a finding which says that they never are.
static void judge_released(Judge *judge, Result *result, uint64_t acquired) {
    Precondition condition = result->finding.signature.condition;
    if (rule_is(result->finding.rule, "leak-on-path") || condition == PRECONDITION_FAILED_CALL)
        judge_untaken_path(judge, result, acquired);
    else if (acquired == 1 && rule_is(result->finding.rule, "leak-in-loop"))
        conclude(judge, result, VERDICT_NOT_EXERCISED,
                 "the loop acquired only one buffer, and that was released; run more iterations");
    else if (rule_is(result->finding.rule, "overwritten") && !calls_through(judge, result->finding.where).any)
        conclude(judge, result, VERDICT_NOT_EXERCISED,
                 "the buffer was released, and no tracked call shows that this line ran");
    else if (condition == PRECONDITION_BRANCH)
        conclude(judge, result, VERDICT_NOT_EXERCISED,
                 "the condition for the leak never held: the line acquired %" PRIu64
                 " buffer%s and lost none; run with input that meets it",
                 acquired, plural(acquired));
    else
        conclude(judge, result, VERDICT_NOT_REPRODUCED,
                 "%" PRIu64 " buffer%s acquired here, and none was lost", acquired,
                 acquired == 1 ? " was" : "s were");
}

static void judge_leak(Judge *judge, Result *result) {
    Tally tally = tally_origins(result);
    if (tally.first_lost)
        judge_losses(judge, result, &tally);
    else if (result->other_loss)
        judge_other_loss(judge, result);
    else if (result->may_have_predecessor)
        conclude(judge, result, VERDICT_NOT_EXERCISED,
                 "the line ran, but the run cannot tell whether it replaced one of the buffers reported as "
                 "`runtime-leak`");
    else if (tally.acquired)
        judge_released(judge, result, tally.acquired);
    else if (calls_through(judge, result->finding.where).any)
        conclude(judge, result, VERDICT_NOT_EXERCISED,
                 "the line ran, but acquired no tracked buffer of this family and site (plain host memory is "
                 "not tracked, and optimising can merge sites)");
    else
        conclude(judge, result, VERDICT_NOT_EXERCISED,
                 "no tracked call came from this line; if it did run, build with -Og, since optimising can "
                 "merge lines");
}

// ---- Misuse and advice

static void judge_misuse(Judge *judge, Result *result) {
    static const char *const faults[] = {
        [MISUSE_DOUBLE_RELEASE] = "was given a buffer that was already released",
        [MISUSE_WRONG_CALL] = "was given memory of a kind that it cannot release",
        [MISUSE_INTERIOR] = "was given a pointer into the middle of a buffer",
        [MISUSE_UNKNOWN] = "refused a pointer that is no live buffer",
        [MISUSE_USE_AFTER_RELEASE] = "was given a buffer after its release",
        [MISUSE_RELEASE_RACE] = "released a buffer with nothing to order that after its queued work",
        [MISUSE_ALLOCATION_RACE] = "used a buffer with nothing to order that after its allocation",
        [MISUSE_RELEASE_IN_CALLBACK] = "released a buffer inside a stream's host function",
    };
    const Misuse *first = result->misuses->pdata[0];
    for (size_t i = 0; i < result->misuses->len; i++)
        result->count += ((const Misuse *)result->misuses->pdata[i])->count;
    result->bytes = first->bytes;
    result->fails_the_run = result->finding.level != LEVEL_NOTE;
    g_autofree char *size =
        first->bytes ? g_strdup_printf(" (%s)", bytes_text(first->bytes).text) : g_strdup("");
    conclude(judge, result, VERDICT_CONFIRMED, "%s %s%s, %" PRIu64 " time%s",
             stack_text(judge->run, first->stack), faults[first->kind], size, result->count,
             plural(result->count));
}

// Whether the line ran on the path that the finding describes, as far as the run can show.
static bool met_its_condition(Judge *judge, const Signature *signature) {
    return signature->condition == PRECONDITION_NONE &&
           (!signature->release.line || calls_through(judge, signature->release).releases);
}

static void judge_unseen_misuse(Judge *judge, Result *result) {
    Calls calls = calls_through(judge, result->finding.where);
    bool is_release =
        rule_is(result->finding.rule, "double-free") || rule_is(result->finding.rule, "mismatched-free");
    if (is_release && !calls.releases)
        conclude(judge, result, VERDICT_NOT_EXERCISED,
                 "no tracked release came from this line (`free` is not tracked)");
    else if (!is_release && !calls.uses)
        conclude(
            judge, result, VERDICT_NOT_EXERCISED,
            "no copy or fill met the released buffer; uses by kernels, libraries and host code are not seen");
    else if (!met_its_condition(judge, &result->finding.signature))
        conclude(judge, result, VERDICT_NOT_EXERCISED,
                 "the line ran, but the condition for the fault never held; run with input that meets it, or "
                 "try --fail-call N");
    else
        conclude(judge, result, VERDICT_NOT_REPRODUCED,
                 "the line ran, and did not misuse this buffer; the fault may need another path, which "
                 "--fail-call N can reach");
}

static void judge_churn(Judge *judge, Result *result) {
    Calls calls = calls_through(judge, result->finding.where);
    result->count = MAX(calls.trims, calls.acquired_and_released);
    if (result->count < 2)
        conclude(judge, result, VERDICT_NOT_EXERCISED, "the line did not run more than once");
    else
        conclude(judge, result, VERDICT_CONFIRMED, "the line ran %" PRIu64 " times", result->count);
}

void give_verdict(Execution *run, Places *places, Result *result) {
    Judge *judge = &(Judge){run, places};
    if (!execution_was_tracked(judge->run))
        conclude(judge, result, VERDICT_NOT_EXERCISED, "nothing was tracked");
    else if (result->growing->len)
        judge_growth(run, result);
    else if (result->misuses->len)
        judge_misuse(judge, result);
    else if (rule_is_race(result->finding.rule))
        conclude(judge, result, VERDICT_NOT_EXERCISED,
                 "no race was seen; only the simulator checks the order of streams, and only for copies, "
                 "fills and the GPU API's own releases");
    else if (rule_is_misuse(result->finding.rule))
        judge_unseen_misuse(judge, result);
    else if (rule_is(result->finding.rule, "churn-in-loop"))
        judge_churn(judge, result);
    else
        judge_leak(judge, result);
    if (run->is_stale && result->verdict == VERDICT_NOT_REPRODUCED)
        conclude(judge, result, VERDICT_NOT_EXERCISED,
                 "the program is older than its sources, so it cannot refute a finding in them; rebuild it");
}
