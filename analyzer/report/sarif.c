// SARIF 2.1.0, shaped for GitHub code scanning and VS Code's viewer.
#include "report/causes.h"
#include "report/formats.h"
#include "report/identity.h"
#include "report/not_followed.h"
#include "report/notices.h"
#include "report/order.h"
#include "report/pages.h"
#include "report/sarif_parts.h"

#include <string.h>
#include <zlib.h>

#define SCHEMA "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define FINGERPRINT_KEY "gpulint/v1"
#define CUT_ADVICE "`--format json` has them all"

// GitHub shows no more of either.
enum { MOST_RELATED_LOCATIONS = 100, MOST_FLOW_STEPS = 1000 };
// It refuses a log with more results, or with more bytes once gzipped.
enum { MOST_RESULTS = 25000, MOST_PACKED_BYTES = 10000000 };

typedef struct {
    const Report *report;
    SarifPlaces places;
    cJSON *rules;
    GPtrArray *rule_ids;           // in the order of `rules`
    GPtrArray *findings;           // the report's, and then the hidden ones if they are wanted
    guint result_count;            // how many of them fit
    const GPtrArray *fingerprints; // in the report's order
    GHashTable *causes;            // by finding
} Log;

// ---- Rules

static cJSON *add_text(cJSON *object, const char *key, const char *text) {
    cJSON *member = cJSON_AddObjectToObject(object, key);
    cJSON_AddStringToObject(member, "text", text);
    return member;
}

static void add_rule_page(cJSON *descriptor, const char *id) {
    const char *markdown = page_markdown(id);
    g_autofree char *summary = markdown ? page_summary(markdown) : g_strdup(id);
    g_autofree char *description = markdown ? page_description(markdown) : g_strdup(id);
    g_autofree char *help = markdown ? page_plain_text(markdown, false) : g_strdup(id);
    add_text(descriptor, "shortDescription", summary);
    add_text(descriptor, "fullDescription", description);
    cJSON *member = add_text(descriptor, "help", help);
    if (markdown) cJSON_AddStringToObject(member, "markdown", markdown);
}

// Returns the rule's index, and describes the rule if it is new to the log.
static unsigned rule_index(Log *log, const RuleInfo *rule) {
    unsigned index = 0;
    if (g_ptr_array_find_with_equal_func(log->rule_ids, rule->id, g_str_equal, &index)) return index;
    g_ptr_array_add(log->rule_ids, (void *)rule->id);
    cJSON *descriptor = sarif_append_object(log->rules);
    cJSON_AddStringToObject(descriptor, "id", rule->id);
    add_rule_page(descriptor, rule->id);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(descriptor, "defaultConfiguration"), "level",
                            level_name(rule->level));
    const char *tags[] = {"gpu-memory", rule->group};
    cJSON_AddItemToObject(cJSON_AddObjectToObject(descriptor, "properties"), "tags",
                          cJSON_CreateStringArray(tags, G_N_ELEMENTS(tags)));
    return log->rule_ids->len - 1;
}

// ---- Results

static void add_primary_location(Log *log, cJSON *result, const Finding *finding) {
    cJSON *locations = cJSON_AddArrayToObject(result, "locations");
    if (!finding->where.path) return;
    Location where = finding->where;
    where.line = MAX(where.line, 1);
    cJSON *location = sarif_location(&log->places, where);
    cJSON_AddItemToArray(locations, location);
    if (finding->label) sarif_add_message(location, finding->label);
    if (!finding->function) return;
    cJSON *function = sarif_append_object(cJSON_AddArrayToObject(location, "logicalLocations"));
    sarif_add_string(function, "name", finding->function);
    cJSON_AddStringToObject(function, "kind", "function");
}

// Adds a step to an array of TraceStep, unless the reader can already get to its place.
static void relate(GArray *related, const Finding *finding, Location where, const char *text) {
    if (!where.path || !text || related->len == MOST_RELATED_LOCATIONS) return;
    if (location_compare(where, finding->where) == 0) return;
    for (size_t i = 0; i < related->len; i++)
        if (location_compare(where, g_array_index(related, TraceStep, i).where) == 0) return;
    TraceStep step = {.where = where, .text = text};
    g_array_append_val(related, step);
}

static GArray *related_steps(const Finding *finding) {
    GArray *related = g_array_new(FALSE, FALSE, sizeof(TraceStep));
    for (size_t i = 0; i < finding->trace_count; i++)
        if (finding->trace[i].is_key)
            relate(related, finding, finding->trace[i].where, finding->trace[i].text);
    if (finding->omission.destructor) relate(related, finding, finding->omission.where, "the destructor");
    if (finding->growth == GROWTH_PER_ITERATION) relate(related, finding, finding->loop, "the loop");
    return related;
}

// Both viewers reach a related location only through a link in the message.
static void add_message_and_related(Log *log, cJSON *result, const Finding *finding) {
    g_autoptr(GString) message = g_string_new(NULL);
    sarif_append_sentence(message, finding->message);
    sarif_append_sentence(message, finding->help);
    g_autoptr(GArray) related = related_steps(finding);
    cJSON *locations = related->len ? cJSON_AddArrayToObject(result, "relatedLocations") : NULL;
    for (unsigned i = 0; i < related->len; i++) {
        const TraceStep *step = &g_array_index(related, TraceStep, i);
        int id = (int)i + 1;
        cJSON *location = sarif_location(&log->places, step->where);
        cJSON_AddNumberToObject(location, "id", id);
        sarif_add_message(location, step->text);
        cJSON_AddItemToArray(locations, location);
        g_string_append(message, i ? "; " : " See: ");
        sarif_append_link(message, step->text, id);
    }
    if (related->len) g_string_append_c(message, '.');
    sarif_add_built_message(result, message);
}

static cJSON *flow_step(Log *log, const TraceStep *step) {
    cJSON *entry = cJSON_CreateObject();
    cJSON *location = sarif_location(&log->places, step->where);
    if (step->text) sarif_add_message(location, step->text);
    cJSON_AddItemToObject(entry, "location", location);
    cJSON_AddNumberToObject(entry, "nestingLevel", step->depth);
    cJSON_AddStringToObject(entry, "importance", step->is_key ? "essential" : "important");
    if (step->is_acquisition) {
        const char *kinds[] = {"acquire", "memory"};
        cJSON_AddItemToObject(entry, "kinds", cJSON_CreateStringArray(kinds, G_N_ELEMENTS(kinds)));
    }
    return entry;
}

static void add_code_flow(Log *log, cJSON *result, const Finding *finding) {
    cJSON *steps = NULL;
    for (size_t i = 0; i < finding->trace_count; i++) {
        const TraceStep *step = &finding->trace[i];
        bool is_spare = finding->trace_count > MOST_FLOW_STEPS && !step->is_key && !step->is_acquisition;
        if (!step->where.path || is_spare) continue;
        if (!steps) {
            cJSON *flow = sarif_append_object(cJSON_AddArrayToObject(result, "codeFlows"));
            cJSON *thread = sarif_append_object(cJSON_AddArrayToObject(flow, "threadFlows"));
            steps = cJSON_AddArrayToObject(thread, "locations");
        }
        cJSON_AddItemToArray(steps, flow_step(log, step));
    }
}

static bool is_hidden(const Finding *finding) { return finding->suppression || finding->is_known; }

static size_t index_of(const Report *report, const Finding *finding) {
    return is_hidden(finding) ? report->finding_count + (size_t)(finding - report->hidden)
                              : (size_t)(finding - report->findings);
}

// A cause goes by the fingerprint of its first finding.
static void add_cause(Log *log, cJSON *properties, const GPtrArray *cause) {
    cJSON *member = cJSON_AddObjectToObject(properties, "cause");
    g_autofree char *headline = cause_headline(cause);
    g_autofree char *path = path_in_project(cause_place(cause).path, log->places.root);
    cJSON_AddStringToObject(member, "id", log->fingerprints->pdata[index_of(log->report, cause->pdata[0])]);
    sarif_add_string(member, "message", headline);
    sarif_add_string(member, "file", path);
    cJSON_AddNumberToObject(member, "line", cause_place(cause).line);
}

// SARIF wants each of these on all the results of a run, or on none.
static void add_standing(const Report *report, cJSON *result, const Finding *finding) {
    if (report->has_baseline)
        cJSON_AddStringToObject(result, "baselineState", finding->is_known ? "unchanged" : "new");
    cJSON *suppressions = cJSON_AddArrayToObject(result, "suppressions");
    if (!is_hidden(finding)) return;
    cJSON *suppression = sarif_append_object(suppressions);
    const char *reason = finding->is_known ? "It is in the baseline." : finding->suppression;
    cJSON_AddStringToObject(suppression, "kind", finding->is_known ? "external" : "inSource");
    if (*reason) sarif_add_string(suppression, "justification", reason);
}

static void add_result_properties(Log *log, cJSON *result, const Finding *finding) {
    cJSON *properties = cJSON_AddObjectToObject(result, "properties");
    sarif_add_string(properties, "buffer", finding->subject);
    sarif_add_string(properties, "growth", growth_name(finding->growth));
    if (finding->bytes) cJSON_AddNumberToObject(properties, "bytes", (double)finding->bytes);
    cJSON *notes = finding->note_count ? cJSON_AddArrayToObject(properties, "notes") : NULL;
    for (size_t i = 0; i < finding->note_count; i++) {
        g_autofree char *note = report_printable(finding->notes[i]);
        cJSON_AddItemToArray(notes, cJSON_CreateString(note));
    }
    sarif_add_string(properties, "help", finding->help);
    sarif_add_string(properties, "destructor", finding->omission.destructor);
    sarif_add_string(properties, "lineToAdd", finding->omission.line_to_add);
    sarif_add_signature(properties, &log->places, &finding->signature);
    const SarifProperties *extra = &log->report->properties;
    const GPtrArray *cause = g_hash_table_lookup(log->causes, finding);
    if (cause) add_cause(log, properties, cause);
    if (extra->result) extra->result(properties, finding, index_of(log->report, finding), extra->context);
}

static void add_results(Log *log, cJSON *run) {
    cJSON *results = cJSON_AddArrayToObject(run, "results");
    for (guint i = 0; i < log->result_count; i++) {
        const Finding *finding = log->findings->pdata[i];
        cJSON *result = sarif_append_object(results);
        cJSON_AddStringToObject(result, "ruleId", finding->rule->id);
        cJSON_AddNumberToObject(result, "ruleIndex", rule_index(log, finding->rule));
        cJSON_AddStringToObject(result, "level", level_name(finding->level));
        add_primary_location(log, result, finding);
        add_message_and_related(log, result, finding);
        add_code_flow(log, result, finding);
        if (finding->fix) sarif_add_fix(result, &log->places, finding->fix);
        cJSON_AddStringToObject(cJSON_AddObjectToObject(result, "partialFingerprints"), FINGERPRINT_KEY,
                                log->fingerprints->pdata[index_of(log->report, finding)]);
        add_standing(log->report, result, finding);
        add_result_properties(log, result, finding);
    }
}

// ---- The run

// What the log says of the run itself.
typedef struct {
    const char *id;
    Level level;
    Location where;
    const char *problem, *advice;
} Notification;

static void add_notification(Log *log, cJSON *list, Notification notification) {
    cJSON *object = sarif_append_object(list);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(object, "descriptor"), "id", notification.id);
    cJSON_AddStringToObject(object, "level", level_name(notification.level));
    g_autoptr(GString) message = g_string_new(NULL);
    sarif_append_sentence(message, notification.problem);
    sarif_append_sentence(message, notification.advice);
    sarif_add_built_message(object, message);
    if (!notification.where.path) return;
    cJSON_AddItemToArray(cJSON_AddArrayToObject(object, "locations"),
                         sarif_location(&log->places, notification.where));
}

static void add_gaps(Log *log, cJSON *list) {
    g_autoptr(GArray) gaps = report_sorted_gaps(log->report);
    for (size_t i = 0; i < gaps->len; i++) {
        const Gap *gap = &g_array_index(gaps, Gap, i);
        g_autofree char *problem = gap_problem(gap);
        g_autofree char *advice = gap_advice(gap);
        Level level = gap->kind == GAP_FILE_FAILED ? LEVEL_ERROR : LEVEL_WARNING;
        add_notification(log, list, (Notification){gap_id(gap->kind), level, gap->where, problem, advice});
    }
}

static char *cut_results(const Log *log) {
    return g_strdup_printf(
        "the %u least important of %u results were left out of the SARIF log, to keep within "
        "GitHub's limits",
        log->findings->len - log->result_count, log->findings->len);
}

static void add_invocation(Log *log, cJSON *run) {
    const Report *report = log->report;
    cJSON *invocation = sarif_append_object(cJSON_AddArrayToObject(run, "invocations"));
    cJSON_AddBoolToObject(invocation, "executionSuccessful", !report_has_failed_file(report));
    cJSON *list = cJSON_AddArrayToObject(invocation, "toolExecutionNotifications");
    g_autofree char *cut = cut_results(log);
    if (log->result_count < log->findings->len)
        add_notification(log, list, (Notification){"results-cut", LEVEL_WARNING, {0}, cut, CUT_ADVICE});
    add_gaps(log, list);
    for (const StaleEntry *entry = report->stale; entry < report->stale + report->stale_count; entry++) {
        g_autofree char *problem = stale_problem(entry);
        add_notification(log, list,
                         (Notification){STALE_ID, entry->level, entry->where, problem, STALE_ADVICE});
    }
}

static void add_tool(Log *log, cJSON *run) {
    cJSON *driver = cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "tool"), "driver");
    cJSON_AddStringToObject(driver, "name", "gpulint");
    cJSON_AddStringToObject(driver, "version", GPULINT_VERSION);
    cJSON_AddStringToObject(driver, "semanticVersion", GPULINT_VERSION);
    log->rules = cJSON_AddArrayToObject(driver, "rules");
    for (size_t i = 0; i < log->report->rule_count; i++) rule_index(log, log->report->rules[i]);
}

static void add_root(cJSON *run, const char *root) {
    g_autofree char *with_slash = g_strconcat(root, g_str_has_suffix(root, "/") ? "" : "/", NULL);
    g_autofree char *uri = sarif_file_uri(with_slash);
    cJSON *bases = cJSON_AddObjectToObject(run, "originalUriBaseIds");
    cJSON_AddStringToObject(cJSON_AddObjectToObject(bases, SARIF_ROOT_ID), "uri", uri);
}

static void add_run_properties(const Report *report, cJSON *run, const char *root) {
    cJSON *properties = cJSON_AddObjectToObject(run, "properties");
    cJSON_AddNumberToObject(properties, "files", (double)report->file_count);
    cJSON_AddNumberToObject(properties, "buffersFollowed", (double)report->buffers_followed);
    cJSON_AddNumberToObject(properties, "buffersNotFollowed", (double)report->buffers_not_followed);
    json_add_not_followed(properties, report, root);
    if (report->properties.run) report->properties.run(properties, report->properties.context);
}

static void print_log(Log *log, Printer *out) {
    g_autoptr(GPtrArray) rule_ids = log->rule_ids = g_ptr_array_new();
    cJSON *document = cJSON_CreateObject();
    cJSON_AddStringToObject(document, "$schema", SCHEMA);
    cJSON_AddStringToObject(document, "version", "2.1.0");
    cJSON *run = sarif_append_object(cJSON_AddArrayToObject(document, "runs"));
    add_tool(log, run);
    add_invocation(log, run);
    add_root(run, log->places.root);
    cJSON_AddStringToObject(run, "columnKind", "utf16CodeUnits");
    add_results(log, run);
    add_run_properties(log->report, run, log->places.root);
    g_string_truncate(out->text, 0);
    print_json(out, document);
}

// ---- GitHub's limits

// An uploader packs at least as well as the fastest level does. A short text is not worth packing.
static size_t most_packed_size(const GString *text) {
    uLongf size = compressBound(text->len);
    if (size <= MOST_PACKED_BYTES) return size;
    g_autofree Bytef *packed = g_malloc(size);
    return compress2(packed, &size, (const Bytef *)text->str, text->len, Z_BEST_SPEED) == Z_OK ? size
                                                                                               : text->len;
}

// A log that must be cut starts with what matters most.
static void rank(GPtrArray *findings, const GPtrArray *causes) {
    for (guint i = 0, next = 0; i < causes->len; i++) {
        const GPtrArray *cause = causes->pdata[i];
        for (guint k = 0; k < cause->len; k++) findings->pdata[next++] = cause->pdata[k];
    }
}

static void print_what_fits(Log *log, const GPtrArray *causes, Printer *out) {
    log->result_count = MIN(log->findings->len, MOST_RESULTS);
    if (log->result_count < log->findings->len) rank(log->findings, causes);
    print_log(log, out);
    for (size_t size = most_packed_size(out->text); size > MOST_PACKED_BYTES && log->result_count;
         size = most_packed_size(out->text)) {
        log->result_count = (guint)((uint64_t)log->result_count * MOST_PACKED_BYTES / size * 19 / 20);
        rank(log->findings, causes);
        print_log(log, out);
    }
    g_autofree char *cut = cut_results(log);
    if (log->result_count < log->findings->len) fprintf(stderr, "notice: %s; " CUT_ADVICE "\n\n", cut);
}

// Fingerprints start at the project's root, as JSON's do.
void sarif_render(const Report *report, G_GNUC_UNUSED bool show_notes, Printer *out) {
    g_autoptr(Sources) sources = sources_new();
    g_autofree char *root = resolved_folder(report->root);
    g_autofree char *repository = report_repository(report);
    g_autoptr(GPtrArray) fingerprints = report_fingerprints(report, root);
    g_autoptr(GPtrArray) causes = report_causes(report, true);
    g_autoptr(GHashTable) shared = causes_by_finding(causes);
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    for (size_t i = 0; i < report->finding_count; i++)
        g_ptr_array_add(findings, (void *)&report->findings[i]);
    for (size_t i = 0; report->lists_hidden && i < report->hidden_count; i++)
        g_ptr_array_add(findings, (void *)&report->hidden[i]);
    Log log = {.report = report,
               .places = {sources, repository},
               .findings = findings,
               .fingerprints = fingerprints,
               .causes = shared};
    print_what_fits(&log, causes, out);
}
