// The list of rules, in order of precedence: an incident becomes a finding of the first rule that fits it.
#include "rules/rule.h"
#include "rules/rules.h"

#define RULES(X)                                                                                             \
    X(MOVE_DISCARDED)                                                                                        \
    X(USE_AFTER_MOVE)                                                                                        \
    X(MOVE_SOURCE_LEAKED)                                                                                    \
    X(INEFFECTIVE_RELEASE)                                                                                   \
    X(ESCAPE_DANGLING)                                                                                       \
    X(ESCAPE_ACCUMULATES)                                                                                    \
    X(ESCAPE_RETAINED)                                                                                       \
    X(DOUBLE_FREE)                                                                                           \
    X(USE_AFTER_FREE)                                                                                        \
    X(MISMATCHED_FREE)                                                                                       \
    X(RELEASE_RACES_STREAM)                                                                                  \
    X(USE_RACES_ALLOCATION)                                                                                  \
    X(RELEASE_IN_CALLBACK)                                                                                   \
    X(LEAK_IN_LOOP)                                                                                          \
    X(OVERWRITTEN)                                                                                           \
    X(LEAK_ON_PATH)                                                                                          \
    X(FIELD_NOT_FREED)                                                                                       \
    X(GLOBAL_NOT_FREED)                                                                                      \
    X(NEVER_FREED)                                                                                           \
    X(CHURN_IN_LOOP)

#define DECLARE(name) extern const Rule RULE_##name;
#define LIST(name) &RULE_##name,
RULES(DECLARE)
static const Rule *const ALL_RULES[] = {RULES(LIST)};

size_t rules_count(void) { return G_N_ELEMENTS(ALL_RULES); }

const RuleInfo *rules_at(size_t index) { return &ALL_RULES[index]->info; }

static const Rule *rule_for(const Incident *incident) {
    for (size_t i = 0; i < rules_count(); i++)
        if (ALL_RULES[i]->fits(incident)) return ALL_RULES[i];
    return NULL;
}

static const char *const *functions_involved(const Incident *incident, Arena *arena) {
    if (!incident->buffer_count || !incident->buffers[0].family ||
        !(incident->buffers[0].family->is_counted || incident->buffers[0].type))
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)incident->function->name);
    for (const Step *step = incident->buffers[0].acquired; step; step = step->inner)
        g_ptr_array_add(names, (char *)step_function_name(step));
    g_ptr_array_add(names, NULL);
    return (const char *const *)arena_copy(arena, (const void *)names->pdata, names->len * sizeof(char *));
}

static Finding write_finding(const Rule *rule, const Incident *incident, Arena *arena, Sources *sources) {
    g_autoptr(GArray) trace = g_array_new(false, false, sizeof(TraceStep));
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    FindingWriter writer = {arena, sources, incident, {.rule = &rule->info, .level = rule->info.level},
                            trace, notes};
    writer.finding.subject = incident->name ? incident->name : "";
    writer.finding.incident = incident;
    writer.finding.involved = functions_involved(incident, arena);
    rule->write(&writer);
    tell_cause(&writer);
    writer.finding.trace = arena_copy(arena, trace->data, trace->len * sizeof(TraceStep));
    writer.finding.trace_count = trace->len;
    writer.finding.notes =
        (const char *const *)arena_copy(arena, (const void *)notes->pdata, notes->len * sizeof(char *));
    writer.finding.note_count = notes->len;
    return writer.finding;
}

// A header's function, a template or a store that several callers reach is reported once. One line can fill
// several fields, and each of those is a finding of its own.
static char *identity(const Finding *finding, const Incident *incident) {
    const Location *where = &finding->where;
    const char *field = incident->kind == INCIDENT_OMITTED && !incident->accumulated ? incident->field : "";
    return g_strdup_printf("%s:%u:%u:%s:%s", where->path, where->line, where->column, finding->rule->id,
                           field);
}

GArray *rules_judge(const Analysis *analysis, const EmbeddedFile *unsaved, Arena *arena) {
    GArray *findings = g_array_new(false, false, sizeof(Finding));
    g_autoptr(Sources) sources = sources_with(unsaved);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GPtrArray *incidents = analysis_incidents(analysis);
    for (guint i = 0; i < incidents->len; i++) {
        const Rule *rule = rule_for(incidents->pdata[i]);
        if (!rule) continue;
        Finding finding = write_finding(rule, incidents->pdata[i], arena, sources);
        g_autofree char *key = identity(&finding, incidents->pdata[i]);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key));
        if (!number) {
            number = g_array_append_val(findings, finding)->len;
            g_hash_table_insert(seen, g_steal_pointer(&key), GUINT_TO_POINTER(number));
        }
        signature_add(&g_array_index(findings, Finding, number - 1).signature, incidents->pdata[i], arena);
    }
    return findings;
}
