// The stages of judging, in order: match, add what only the run saw, give verdicts, diagnose the run.
#include "confirm/judge/judge.h"

#include "confirm/judge/diagnosis.h"
#include "confirm/judge/peak_limit.h"
#include "confirm/judge/runtime_findings.h"
#include "confirm/judge/runtime_growth.h"
#include "confirm/judge/shares.h"
#include "confirm/judge/verdicts.h"
#include "report/order.h"

static void clear_result(void *element) {
    const Result *result = element;
    g_ptr_array_unref(result->origins);
    g_ptr_array_unref(result->growing);
    g_ptr_array_unref(result->misuses);
}

// A finding and its copy share their message.
static GArray *results_of_analysis(const Report *report, const GArray *unscreened) {
    GArray *results = g_array_new(FALSE, FALSE, sizeof(Result));
    g_array_set_clear_func(results, clear_result);
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < report->finding_count; i++) {
        Result result = result_for(report->findings[i]);
        g_array_append_val(results, result);
        g_hash_table_add(reported, (void *)result.finding.message);
    }
    for (size_t i = 0; i < unscreened->len; i++) {
        const Finding *finding = &g_array_index(unscreened, Finding, i);
        if (g_hash_table_contains(reported, finding->message)) continue;
        Result result = result_for(*finding);
        result.is_screened_out = true;
        g_array_append_val(results, result);
    }
    return results;
}

static int compare_places(const void *a, const void *b) {
    return location_compare(((const Result *)a)->finding.where, ((const Result *)b)->finding.where);
}

Confirmation *confirm_findings(Execution *run, const Report *report, const Screen *screen,
                               uint64_t most_bytes) {
    GArray *results = results_of_analysis(report, screen->unscreened);
    g_autoptr(Places) places = places_new(run);
    Unexplained unexplained = match_results(run, places, results);
    if (execution_was_tracked(run)) add_runtime_results(run, unexplained, results);
    add_growth_results(run, results);
    g_ptr_array_unref(unexplained.origins);
    g_ptr_array_unref(unexplained.misuses);

    for (size_t i = results->len; i-- > 0;) {
        Result *result = &g_array_index(results, Result, i);
        if (result->is_screened_out ||
            (result->is_runtime_only && !screen->keeps(&result->finding, screen->context)))
            g_array_remove_index(results, i);
        else
            give_verdict(run, places, result);
    }
    Confirmation confirmation = {run, report, results, g_hash_table_new(NULL, NULL)};
    add_peak_result(&confirmation, most_bytes);
    g_array_sort(results, compare_places);
    confirmation_index_origins(&confirmation);
    diagnose(run);
    return g_memdup2(&confirmation, sizeof confirmation);
}

void confirmation_free(Confirmation *confirmation) {
    g_array_unref(confirmation->results);
    g_hash_table_unref(confirmation->blame);
    g_free(confirmation);
}

bool confirmation_shows_fault(const Confirmation *confirmation) {
    for (size_t i = 0; i < confirmation->results->len; i++)
        if (g_array_index(confirmation->results, Result, i).fails_the_run) return true;
    return confirmation->run->launch.device_bytes && !execution_fits(confirmation->run, UINT64_MAX);
}

bool confirmation_is_incomplete(const Confirmation *confirmation) {
    const GArray *problems = confirmation->run->problems;
    for (size_t i = 0; i < problems->len; i++)
        if (g_array_index(problems, Problem, i).is_error) return true;
    return false;
}

bool confirmation_is_stale(const Confirmation *confirmation) { return confirmation->run->is_stale; }
