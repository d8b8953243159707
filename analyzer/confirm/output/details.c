// The sentences and tables that the formats share.
#include "confirm/output/details.h"

#include "report/words.h"

#include <inttypes.h>

// ---- Results

static const char *growth_text(Execution *run, const Result *result) {
    if (!result->bytes_per_iteration) return "grows with every iteration";
    const char *rate =
        arena_printf(run->arena, "grows by %s per %s", bytes_text(result->bytes_per_iteration).text,
                     result->growing->len ? "step" : "iteration");
    if (result->iterations_left == TRACE_UNKNOWN) return rate;
    return arena_printf(run->arena, "%s; %s device is full after %" PRIu64 " more", rate,
                        execution_is_simulated(run) ? "the simulated" : "this", result->iterations_left);
}

static const char *delta_text(Execution *run, const Delta *delta) {
    if (!delta->is_measured) return arena_printf(run->arena, "no memory delta: %s", delta->explanation);
    return arena_printf(run->arena, "measured%s%s: %s %s, ledger of all buffers %s%s%s",
                        delta->is_after_warm_up ? " after warm-up" : "",
                        delta->is_partial ? " over part of the run" : "",
                        reading_text(run, delta->source).text, change_text(delta->measured).text,
                        change_text(delta->ledger.bytes).text, delta->explanation ? "; " : "",
                        delta->explanation ? delta->explanation : "");
}

GPtrArray *result_details(Execution *run, const Result *result) {
    GPtrArray *details = g_ptr_array_new();
    if (result->grows) g_ptr_array_add(details, (void *)growth_text(run, result));
    if (result->delta.is_measured || result->delta.explanation)
        g_ptr_array_add(details, (void *)delta_text(run, &result->delta));
    if (result->caveat) g_ptr_array_add(details, (void *)result->caveat);
    if (result->is_matched_by_order)
        g_ptr_array_add(
            details, "matched by order: no other unexplained loss can be the buffer that this line replaced");
    if (result->is_matched_by_function)
        g_ptr_array_add(details, "matched by function alone, since the program has no source lines");
    return details;
}

Finding finding_with_verdict(Execution *run, const Result *result, bool in_message) {
    Finding finding = result->finding;
    const char *verdict = arena_printf(run->arena, "%s%s", verdict_name(result->verdict),
                                       execution_is_simulated(run) ? " (simulated)" : "");
    g_autoptr(GPtrArray) notes = result_details(run, result);
    g_ptr_array_insert(notes, 0, (void *)arena_printf(run->arena, "%s: %s", verdict, result->reason));
    for (size_t i = finding.note_count; i-- > 0;) g_ptr_array_insert(notes, 0, (void *)finding.notes[i]);
    finding.notes = arena_copy(run->arena, notes->pdata, notes->len * sizeof *notes->pdata);
    finding.note_count = notes->len;
    if (in_message) finding.message = arena_printf(run->arena, "%s: %s", verdict, finding.message);
    return finding;
}

bool result_is_shown(const Result *result, bool show_notes) {
    bool is_advice = result->finding.rule->level == LEVEL_NOTE; // which is there only if it was selected
    return show_notes || is_advice || result->finding.level != LEVEL_NOTE;
}

static int compare_bytes(const void *left, const void *right) {
    const Result *a = *(const Result *const *)left, *b = *(const Result *const *)right;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

GPtrArray *results_by_bytes(const Confirmation *confirmation, Verdict verdict, bool show_notes) {
    GPtrArray *results = g_ptr_array_new();
    for (size_t i = 0; i < confirmation->results->len; i++) {
        Result *result = &g_array_index(confirmation->results, Result, i);
        if (result->verdict == verdict && result_is_shown(result, show_notes))
            g_ptr_array_add(results, result);
    }
    g_ptr_array_sort(results, compare_bytes);
    return results;
}

// ---- The run

Words dump_row_text(const DumpRow *row) {
    return row->is_cache ? (Words){"a pool's cache"} : buffers_text(row->count, row->kind);
}

const char *phase_name(const Phase *phase) { return phase->name ? phase->name : "(start)"; }

bool execution_has_phases(const Execution *run) { return run->phases->len > 1; }
bool phase_is_shown(const Phase *phase) { return phase->name || phase->acquired_bytes || phase->steps; }

static const char *cache_setting_text(Execution *run) {
    if (!run->pool_threshold) return "the release threshold is 0, so the next synchronisation gives it back";
    const Stack *stack = run->pool_threshold_set_at;
    return arena_printf(
        run->arena,
        "cudaMemPoolAttrReleaseThreshold is %s%s%s; lower it, or call cudaMemPoolTrimTo when the phase ends",
        run->pool_threshold == UINT64_MAX ? "unlimited" : bytes_text(run->pool_threshold).text,
        stack->frame_count ? ", set in " : "", stack->frame_count ? frame_text(run, stack->frames) : "");
}

// Less than a page is only the unused end of the pool's last one.
static const char *cuda_cache_text(Execution *run) {
    const Phase *most = NULL;
    for (size_t i = 0; i < run->phases->len; i++) {
        const Phase *phase = run->phases->pdata[i];
        if (phase->most_added_to_cache >= (most ? most->most_added_to_cache + 1 : DEVICE_PAGE_BYTES))
            most = phase;
    }
    if (!most) return NULL;
    const char *when = execution_has_phases(run)
                           ? arena_printf(run->arena, "after the phase `%s`", phase_name(most))
                           : "at the end";
    return arena_printf(run->arena, "%s is cached by a %smemory pool %s, and not leaked: %s",
                        bytes_text(most->cached_bytes).text, execution_is_simulated(run) ? "simulated " : "",
                        when, cache_setting_text(run));
}

const char *cached_text(Execution *run) {
    const char *cuda = cuda_cache_text(run);
    uint64_t own = 0;
    for (size_t i = 0; i < run->processes->len; i++)
        own += ((const Process *)run->processes->pdata[i])->own_cached_bytes;
    if (!own) return cuda;
    return arena_printf(run->arena, "%s is cached by the program's own pools at the end, and not leaked%s%s",
                        bytes_text(own).text, cuda ? "; " : "", cuda ? cuda : "");
}

static void add_row(GPtrArray *rows, const char *const *cells) {
    g_ptr_array_add(rows, g_strdupv((char **)cells));
}

GPtrArray *phase_table(Execution *run) {
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    TraceSource source = execution_main_source(run);
    Words reading = source == SOURCE_COUNT ? (Words){"measured"} : reading_text(run, source);
    add_row(rows, (const char *[]){"phase", "entered", "steps", "acquired", "peak", "net change",
                                   "never released", "cached", reading.text, NULL});
    for (size_t i = 0; i < run->phases->len; i++) {
        const Phase *phase = run->phases->pdata[i];
        if (!phase_is_shown(phase)) continue;
        Words measured = source != SOURCE_COUNT && phase->is_measured[source]
                             ? change_text(phase->measured[source])
                             : (Words){"-"};
        add_row(rows,
                (const char *[]){phase_name(phase), arena_printf(run->arena, "%" PRIu64, phase->entered),
                                 arena_printf(run->arena, "%" PRIu64, phase->steps),
                                 bytes_text(phase->acquired_bytes).text, bytes_text(phase->peak_bytes).text,
                                 change_text(phase->growth).text, bytes_text(phase->lost_bytes).text,
                                 bytes_text(phase->cached_bytes).text, measured.text, NULL});
    }
    return rows;
}

const char *execution_summary(Execution *run) {
    g_autoptr(GString) text = g_string_new(execution_is_simulated(run) ? "simulated: " : "");
    size_t count = run->processes->len;
    const TraceHeader *program = run->program.flags ? &run->program
                                 : count == 1       ? &((Process *)run->processes->pdata[0])->header
                                                    : NULL;
    if (run->fitted_size)
        g_string_append_printf(text, "%" PRIu64 " is the largest size that fits; ", *run->fitted_size);
    if (program) g_string_append_printf(text, "the program %s; ", ending_text(program).text);
    g_string_append_printf(text, "%" PRIu64 " event%s in %zu process%s", run->events, plural(run->events),
                           count, count == 1 ? "" : "es");
    if (run->flags & TRACE_BY_CUPTI) g_string_append(text, ", through CUPTI");
    if (run->flags & TRACE_BY_LINK_WRAP) g_string_append(text, ", through --wrap");
    return arena_strdup(run->arena, text->str);
}
