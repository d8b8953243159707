// Reads findings back from a SARIF log, for --findings. It takes what the verdicts and the output need, and
// accepts a log that lacks all but each result's rule and place.
#include "confirm/judge/judge.h"

#include "report/source.h"
#include "report/words.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const char *root;
    const cJSON *run;
    Sources *sources;
    GHashTable *rules;
} Log;

static const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}
static const cJSON *first_of(const cJSON *object, const char *name) {
    return cJSON_GetArrayItem(member(object, name), 0);
}
static const char *text_of(const cJSON *object, const char *name) {
    return cJSON_GetStringValue(member(object, name));
}

static uint32_t count_of(const cJSON *object, const char *name) {
    const cJSON *number = member(object, name);
    return cJSON_IsNumber(number) && number->valueint > 0 ? (uint32_t)number->valueint : 0;
}

// ---- Places

static char *path_of_uri(const char *uri) {
    return g_uri_unescape_string(g_str_has_prefix(uri, "file://") ? uri + strlen("file://") : uri, NULL);
}

// A log's paths start at the repository, which may lie above the project's root.
static char *local_path(const char *relative, const char *root) {
    for (g_autofree char *folder = g_strdup(root); strchr(folder, '/'); *strrchr(folder, '/') = '\0') {
        g_autofree char *path = g_canonicalize_filename(relative, folder);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) return g_steal_pointer(&path);
    }
    return g_canonicalize_filename(relative, root);
}

static const char *read_path(const Log *log, const cJSON *artifact) {
    const char *uri = text_of(artifact, "uri"), *base_id = text_of(artifact, "uriBaseId");
    g_autofree char *relative = uri ? path_of_uri(uri) : NULL;
    if (!relative) return NULL;
    const char *base_uri =
        base_id ? text_of(member(member(log->run, "originalUriBaseIds"), base_id), "uri") : NULL;
    g_autofree char *base = base_uri ? path_of_uri(base_uri) : NULL;
    g_autofree char *saved =
        base && g_path_is_absolute(base) ? g_canonicalize_filename(relative, base) : NULL;
    g_autofree char *local = local_path(relative, log->root);
    bool is_where_it_was = saved && g_file_test(saved, G_FILE_TEST_EXISTS);
    g_autofree char *resolved = resolved_folder(is_where_it_was ? saved : local);
    return arena_strdup(log->arena, resolved);
}

static uint32_t byte_column(const Log *log, const char *path, uint32_t number, uint32_t utf16_column) {
    SourceLine line;
    if (!utf16_column || !sources_line(log->sources, path, number, &line)) return utf16_column;
    size_t at = 0;
    for (uint32_t column = 1; column < utf16_column && at < line.length;) {
        Glyph glyph = glyph_at(line.text + at, line.length - at);
        at += glyph.bytes;
        column += glyph.utf16_units;
    }
    return (uint32_t)(line.skipped + at + 1);
}

static Location read_location(const Log *log, const cJSON *location) {
    const cJSON *physical = member(location, "physicalLocation"), *region = member(physical, "region");
    Location where = {read_path(log, member(physical, "artifactLocation")),
                      .line = count_of(region, "startLine")};
    if (!where.path) return where;
    where.end_line = MAX(count_of(region, "endLine"), where.line);
    where.column = byte_column(log, where.path, where.line, count_of(region, "startColumn"));
    where.end_column = byte_column(log, where.path, where.end_line, count_of(region, "endColumn"));
    return where;
}

// ---- Results

// Undoes SARIF's escapes, and drops the links to the trace and the full stop, which the writer adds again.
static const char *read_message(const Log *log, const cJSON *object) {
    const char *text = text_of(member(object, "message"), "text");
    if (!text) return NULL;
    const char *links = strstr(text, " See: ["), *end = links ? links : text + strlen(text);
    g_autoptr(GString) plain = g_string_new(NULL);
    for (const char *at = text; at < end; at++) {
        bool is_doubled = (*at == '{' || *at == '}') && at[1] == *at;
        if (is_doubled || (*at == '\\' && (at[1] == '[' || at[1] == ']'))) at++;
        g_string_append_c(plain, *at);
    }
    if (g_str_has_suffix(plain->str, ".")) g_string_truncate(plain, plain->len - 1);
    return arena_strdup(log->arena, plain->str);
}

static Level read_level(const cJSON *result) {
    const char *name = text_of(result, "level");
    if (g_strcmp0(name, "error") == 0) return LEVEL_ERROR;
    return g_strcmp0(name, "note") == 0 || g_strcmp0(name, "none") == 0 ? LEVEL_NOTE : LEVEL_WARNING;
}

static const RuleInfo *rule_called(const Log *log, const char *id, Level level) {
    RuleInfo *rule = g_hash_table_lookup(log->rules, id);
    if (rule) return rule;
    rule = ARENA_NEW(log->arena, RuleInfo);
    *rule = (RuleInfo){arena_strdup(log->arena, id), "leak", level};
    const cJSON *described = NULL;
    cJSON_ArrayForEach(described, member(member(member(log->run, "tool"), "driver"), "rules")) {
        if (g_strcmp0(text_of(described, "id"), id) != 0) continue;
        const char *group = cJSON_GetStringValue(first_of(member(described, "properties"), "tags"));
        if (group) rule->group = arena_strdup(log->arena, group);
        rule->level = read_level(member(described, "defaultConfiguration"));
    }
    g_hash_table_insert(log->rules, (void *)rule->id, rule);
    return rule;
}

static void read_trace(const Log *log, const cJSON *result, Finding *finding) {
    const cJSON *entries = member(first_of(first_of(result, "codeFlows"), "threadFlows"), "locations"),
                *entry = NULL;
    TraceStep *steps = ARENA_ARRAY(log->arena, TraceStep, cJSON_GetArraySize(entries) + 1);
    finding->trace = steps;
    cJSON_ArrayForEach(entry, entries) {
        const cJSON *location = member(entry, "location");
        const char *text = read_message(log, location);
        steps[finding->trace_count++] = (TraceStep){
            .where = read_location(log, location),
            .text = text ? text : "",
            .depth = count_of(entry, "nestingLevel"),
            .is_key = g_strcmp0(text_of(entry, "importance"), "essential") == 0,
            .is_acquisition = g_strcmp0(cJSON_GetStringValue(first_of(entry, "kinds")), "acquire") == 0};
    }
}

static Acquisition read_acquisition(const Log *log, const cJSON *object) {
    const cJSON *saved = member(object, "calls"), *call = NULL;
    Location *calls = ARENA_ARRAY(log->arena, Location, cJSON_GetArraySize(saved) + 1);
    Acquisition acquisition = {arena_strdup(log->arena, text_of(object, "family")),
                               cJSON_IsTrue(member(object, "memory")), calls, 0};
    cJSON_ArrayForEach(call, saved) {
        Location where = read_location(log, call);
        if (where.path) calls[acquisition.call_count++] = where;
    }
    return acquisition;
}

static Signature read_signature(const Log *log, const cJSON *object) {
    const cJSON *saved = member(object, "acquisitions"), *entry = NULL;
    Acquisition *acquisitions = ARENA_ARRAY(log->arena, Acquisition, cJSON_GetArraySize(saved) + 1);
    Signature signature = {acquisitions, .release = read_location(log, member(object, "release")),
                           .destructor = arena_strdup(log->arena, text_of(object, "destructor")),
                           .filler = arena_strdup(log->arena, text_of(object, "filler"))};
    cJSON_ArrayForEach(entry, saved) acquisitions[signature.acquisition_count++] =
        read_acquisition(log, entry);
    for (Precondition condition = PRECONDITION_NONE; condition <= PRECONDITION_FAILED_CALL; condition++)
        if (g_strcmp0(text_of(object, "condition"), precondition_name(condition)) == 0)
            signature.condition = condition;
    if (!signature.release.path) signature.release.line = 0;
    return signature;
}

// For a result with no signature. Each run of ever deeper acquiring steps in its trace is one acquisition,
// and a step that is neither a key one nor a call is a branch.
static Signature signature_from_trace(const Log *log, const Finding *finding) {
    Acquisition *acquisitions = ARENA_ARRAY(log->arena, Acquisition, finding->trace_count + 1);
    Location *calls = ARENA_ARRAY(log->arena, Location, finding->trace_count + 1);
    Signature signature = {.acquisitions = acquisitions};
    const TraceStep *previous = NULL, *end = finding->trace + finding->trace_count;
    for (const TraceStep *step = finding->trace; step < end; step++) {
        bool is_call = step + 1 < end && step[1].depth > step->depth;
        if (!step->is_acquisition && !step->is_key && !is_call) signature.condition = PRECONDITION_BRANCH;
        if (!step->is_acquisition || !step->where.path) continue;
        if (!previous || step->depth <= previous->depth)
            acquisitions[signature.acquisition_count++].calls = calls;
        acquisitions[signature.acquisition_count - 1].call_count++;
        *calls++ = step->where;
        previous = step;
    }
    return signature;
}

static void read_properties(const Log *log, const cJSON *properties, Finding *finding) {
    static const char *const growths[] = {[GROWTH_ONCE] = "once",
                                          [GROWTH_PER_CALL] = "per-call",
                                          [GROWTH_PER_OBJECT] = "per-object",
                                          [GROWTH_PER_ITERATION] = "per-iteration"};
    const cJSON *signature = member(properties, "signature");
    finding->signature = signature ? read_signature(log, signature) : signature_from_trace(log, finding);
    finding->subject = arena_strdup(log->arena, text_of(properties, "buffer"));
    finding->help = arena_strdup(log->arena, text_of(properties, "help"));
    for (size_t i = GROWTH_ONCE; i < G_N_ELEMENTS(growths); i++)
        if (g_strcmp0(text_of(properties, "growth"), growths[i]) == 0) finding->growth = (Growth)i;
    // The notes of a log from `confirm` itself are about an earlier run.
    const cJSON *saved = member(properties, "runtime") ? NULL : member(properties, "notes"), *note = NULL;
    const char **notes = ARENA_ARRAY(log->arena, const char *, cJSON_GetArraySize(saved) + 1);
    finding->notes = notes;
    cJSON_ArrayForEach(note, saved) {
        if (cJSON_IsString(note)) notes[finding->note_count++] = arena_strdup(log->arena, note->valuestring);
    }
}

static bool read_result(const Log *log, const cJSON *result, GArray *findings) {
    const cJSON *location = first_of(result, "locations");
    const char *id = text_of(result, "ruleId"), *message = read_message(log, result);
    if (id && g_str_has_prefix(id, "runtime-")) return true; // this run will say for itself
    Finding finding = {.level = read_level(result), .where = read_location(log, location)};
    if (!id || !finding.where.path) return false;
    finding.rule = rule_called(log, id, finding.level);
    finding.message = message ? message : arena_strdup(log->arena, id);
    finding.label = read_message(log, location);
    finding.function = arena_strdup(log->arena, text_of(first_of(location, "logicalLocations"), "name"));
    read_trace(log, result, &finding);
    read_properties(log, member(result, "properties"), &finding);
    g_array_append_val(findings, finding);
    return true;
}

// Returns what is wrong with the log, or NULL.
static const char *read_runs(Log *log, const cJSON *document, GArray *findings) {
    if (!document) return "it is not JSON";
    if (g_strcmp0(text_of(document, "version"), "2.1.0") != 0 || !cJSON_IsArray(member(document, "runs")))
        return "it is not a SARIF 2.1.0 log";
    const cJSON *result = NULL;
    cJSON_ArrayForEach(log->run, member(document, "runs")) {
        cJSON_ArrayForEach(result, member(log->run, "results")) {
            if (!read_result(log, result, findings)) return "a result has no rule or no file";
        }
    }
    return NULL;
}

GArray *saved_findings_read(const char *path, const char *root, Arena *arena, GError **error) {
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(GHashTable) rules = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *folder = resolved_folder(root);
    cJSON *document = g_file_get_contents(path, &text, NULL, &failure) ? cJSON_Parse(text) : NULL;
    Log log = {arena, folder, .sources = sources, .rules = rules};
    const char *fault = failure ? failure->message : read_runs(&log, document, findings);
    cJSON_Delete(document);
    if (!fault) return g_steal_pointer(&findings);
    g_autofree char *message = g_strdup_printf(
        "cannot read the findings in %s: %s; write them with `gpulint --format sarif -o FILE`", path, fault);
    g_autofree char *safe = report_printable(message);
    g_set_error_literal(error, CONFIRM_ERROR, 0, safe);
    return NULL;
}
