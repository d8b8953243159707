// The JSON format, and the same members for SARIF's `properties.runtime`. docs/confirm.md describes them.
#include "confirm/output/details.h"
#include "confirm/output/formats.h"
#include "report/sarif_parts.h"

enum { JSON_VERSION = 1 };

void json_add_count(cJSON *object, const char *key, uint64_t value) {
    cJSON_AddNumberToObject(object, key, (double)value);
}
static void add_change(cJSON *object, const char *key, int64_t value) {
    cJSON_AddNumberToObject(object, key, (double)value);
}

static const char *source_id(const Execution *run, TraceSource source) {
    static const char *const ids[SOURCE_COUNT] = {[SOURCE_CUDA] = "cudaMemGetInfo",
                                                  [SOURCE_NVML_PROCESS] = "nvml-process",
                                                  [SOURCE_NVML_DEVICES] = "nvml-devices",
                                                  [SOURCE_HOST] = "host-resident"};
    return execution_is_simulated(run) && source != SOURCE_HOST ? "simulator" : ids[source];
}

static void add_delta(cJSON *object, const Execution *run, const Delta *delta) {
    sarif_add_string(object, "deltaExplanation", delta->explanation);
    if (!delta->is_measured) return;
    add_change(object, "deviceDeltaBytes", delta->measured);
    add_change(object, "ledgerDeltaBytes", delta->ledger.bytes);
    sarif_add_string(object, "deltaSource", source_id(run, delta->source));
    cJSON_AddBoolToObject(object, "deltaAfterWarmUp", delta->is_after_warm_up);
    cJSON_AddBoolToObject(object, "deltaIsPartial", delta->is_partial);
}

void json_add_result(cJSON *object, Execution *run, const Result *result) {
    sarif_add_string(object, "verdict", verdict_name(result->verdict));
    sarif_add_string(object, "reason", result->reason);
    json_add_count(object, "bytes", result->bytes);
    json_add_count(object, "count", result->count);
    cJSON_AddBoolToObject(object, "simulated", execution_is_simulated(run));
    cJSON_AddBoolToObject(object, "failsTheRun", result->fails_the_run);
    cJSON_AddBoolToObject(object, "runtimeOnly", result->is_runtime_only);
    if (result->is_matched_by_function) cJSON_AddTrueToObject(object, "matchedByFunction");
    if (result->grows) json_add_count(object, "bytesPerIteration", result->bytes_per_iteration);
    if (result->iterations_left != TRACE_UNKNOWN)
        json_add_count(object, "iterationsUntilFull", result->iterations_left);
    add_delta(object, run, &result->delta);
}

static void add_ending(cJSON *object, const TraceHeader *header) {
    if (header->flags & TRACE_EXITED) add_change(object, "exitStatus", header->exit_status);
    if (header->flags & TRACE_KILLED) add_change(object, "signal", header->exit_status);
}

static void add_process(cJSON *object, const Process *process) {
    const TraceHeader *header = &process->header;
    sarif_add_string(object, "host", header->host);
    add_change(object, "pid", header->pid);
    if (header->rank >= 0) add_change(object, "rank", header->rank);
    sarif_add_string(object, "attachedBy",
                     header->flags & TRACE_BY_CUPTI       ? "cupti"
                     : header->flags & TRACE_BY_LINK_WRAP ? "wrap"
                                                          : "preload");
    add_ending(object, header);
    cJSON_AddBoolToObject(object, "traceIsComplete", !process->is_cut_short);
    json_add_count(object, "steps", process->steps);
    json_add_count(object, "cachedBytes", process->cached_bytes + process->own_cached_bytes);
}

static void add_phase(cJSON *object, const Execution *run, const Phase *phase) {
    sarif_add_string(object, "name", phase_name(phase));
    json_add_count(object, "entered", phase->entered);
    json_add_count(object, "steps", phase->steps);
    json_add_count(object, "acquiredBytes", phase->acquired_bytes);
    json_add_count(object, "peakBytes", phase->peak_bytes);
    add_change(object, "netChangeBytes", phase->growth);
    json_add_count(object, "neverReleasedBytes", phase->lost_bytes);
    json_add_count(object, "cachedBytes", phase->cached_bytes);
    TraceSource source = execution_main_source(run);
    if (source == SOURCE_COUNT || !phase->is_measured[source]) return;
    add_change(object, "deviceDeltaBytes", phase->measured[source]);
    sarif_add_string(object, "deltaSource", source_id(run, source));
}

void json_add_stack(cJSON *object, const Stack *stack) {
    sarif_add_string(object, "call", stack->call);
    cJSON *frames = cJSON_AddArrayToObject(object, "frames");
    for (size_t i = 0; i < stack->frame_count; i++) {
        cJSON *frame = sarif_append_object(frames);
        sarif_add_string(frame, "function", stack->frames[i].function);
        sarif_add_string(frame, "file", stack->frames[i].path);
        if (stack->frames[i].path) json_add_count(frame, "line", stack->frames[i].line);
    }
}

static void add_dump(cJSON *object, const Dump *dump) {
    sarif_add_string(object, "label", dump->label);
    add_change(object, "pid", dump->process->header.pid);
    json_add_count(object, "count", dump->count);
    json_add_count(object, "bytes", dump->bytes);
    cJSON *sites = cJSON_AddArrayToObject(object, "sites");
    for (size_t i = 0; i < dump->row_count; i++) {
        cJSON *site = sarif_append_object(sites);
        json_add_count(site, "count", dump->rows[i].count);
        json_add_count(site, "bytes", dump->rows[i].bytes);
        if (dump->rows[i].is_cache) cJSON_AddTrueToObject(site, "cached");
        json_add_stack(site, dump->rows[i].stack);
    }
}

void json_add_run(cJSON *object, const Confirmation *confirmation) {
    Execution *run = confirmation->run;
    cJSON_AddBoolToObject(object, "simulated", execution_is_simulated(run));
    cJSON_AddBoolToObject(object, "tracked", execution_was_tracked(run));
    cJSON_AddBoolToObject(object, "stale", run->is_stale);
    json_add_count(object, "events", run->events);
    add_ending(object, &run->program);
    sarif_add_string(object, "cached", cached_text(run));
    if (run->fitted_size) json_add_count(object, "fit", *run->fitted_size);
    json_add_memory(object, confirmation);
    cJSON *processes = cJSON_AddArrayToObject(object, "processes");
    for (size_t i = 0; i < run->processes->len; i++)
        add_process(sarif_append_object(processes), run->processes->pdata[i]);
    cJSON *phases = cJSON_AddArrayToObject(object, "phases");
    for (size_t i = 0; i < run->phases->len; i++)
        if (phase_is_shown(run->phases->pdata[i]))
            add_phase(sarif_append_object(phases), run, run->phases->pdata[i]);
    cJSON *dumps = cJSON_AddArrayToObject(object, "dumps");
    for (size_t i = 0; i < run->dumps->len; i++)
        add_dump(sarif_append_object(dumps), &g_array_index(run->dumps, Dump, i));
    cJSON *problems = cJSON_AddArrayToObject(object, "problems");
    for (size_t i = 0; i < run->problems->len; i++) {
        const Problem *problem = &g_array_index(run->problems, Problem, i);
        cJSON *entry = sarif_append_object(problems);
        sarif_add_string(entry, "level", problem->is_error ? "error" : "notice");
        sarif_add_string(entry, "message", problem->text);
    }
}

static void add_finding(cJSON *object, Execution *run, const Result *result) {
    const Finding *finding = &result->finding;
    sarif_add_string(object, "rule", finding->rule->id);
    sarif_add_string(object, "level", level_name(finding->level));
    sarif_add_string(object, "file", finding->where.path);
    json_add_count(object, "line", finding->where.line);
    sarif_add_string(object, "function", finding->function);
    sarif_add_string(object, "message", finding->message);
    sarif_add_string(object, "help", finding->help);
    json_add_result(cJSON_AddObjectToObject(object, "runtime"), run, result);
}

char *confirm_json_render(const Confirmation *confirmation) {
    cJSON *document = cJSON_CreateObject();
    json_add_count(document, "version", JSON_VERSION);
    json_add_run(document, confirmation);
    cJSON *findings = cJSON_AddArrayToObject(document, "findings");
    for (size_t i = 0; i < confirmation->results->len; i++)
        add_finding(sarif_append_object(findings), confirmation->run,
                    &g_array_index(confirmation->results, Result, i));
    char *json = cJSON_Print(document);
    if (!json) g_error("out of memory while writing JSON");
    char *text = g_strconcat(json, "\n", NULL);
    cJSON_free(json);
    cJSON_Delete(document);
    return text;
}
