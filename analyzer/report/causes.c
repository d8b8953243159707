// Errors come before warnings, and within a level, what grows faster comes first.
#include "report/causes.h"

#include "report/formats.h"
#include "report/order.h"

#include <string.h>

static const Finding *first_of(const GPtrArray *cause) { return cause->pdata[0]; }

// NULL for a finding that stands alone. The fields that one destructor leaves out are mended in one place.
static char *key_of(const Finding *finding) {
    const Omission *omission = &finding->omission;
    if (omission->destructor)
        return g_strdup_printf("%s %d %s %s:%u:%u", finding->rule->id, finding->level, omission->destructor,
                               omission->where.path, omission->where.line, omission->where.column);
    if (!finding->cause.key) return NULL;
    return g_strdup_printf("%s %d %s", finding->rule->id, finding->level, finding->cause.key);
}

static Growth fastest_growth(const GPtrArray *cause) {
    Growth fastest = GROWTH_NONE;
    for (guint i = 0; i < cause->len; i++) fastest = MAX(fastest, ((const Finding *)cause->pdata[i])->growth);
    return fastest;
}

static int compare_causes(const void *left, const void *right) {
    const GPtrArray *a = *(GPtrArray *const *)left, *b = *(GPtrArray *const *)right;
    int order = (int)first_of(b)->level - (int)first_of(a)->level;
    if (!order) order = (int)fastest_growth(b) - (int)fastest_growth(a);
    return order ? order : location_compare(cause_place(a), cause_place(b));
}

GPtrArray *report_causes(const Report *report, bool with_notes) {
    GPtrArray *causes = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < report->finding_count; i++) {
        const Finding *finding = &report->findings[i];
        if (finding->level == LEVEL_NOTE && !with_notes) continue;
        g_autofree char *key = key_of(finding);
        GPtrArray *cause = key ? g_hash_table_lookup(by_key, key) : NULL;
        if (!cause) g_ptr_array_add(causes, cause = g_ptr_array_new());
        if (key) g_hash_table_insert(by_key, g_steal_pointer(&key), cause);
        g_ptr_array_add(cause, (void *)finding);
    }
    g_ptr_array_sort(causes, compare_causes); // stable
    return causes;
}

GHashTable *causes_by_finding(const GPtrArray *causes) {
    GHashTable *table = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < causes->len; i++) {
        GPtrArray *cause = causes->pdata[i];
        for (guint k = 0; cause->len > 1 && k < cause->len; k++)
            g_hash_table_insert(table, cause->pdata[k], cause);
    }
    return table;
}

// ---- Wording

Location cause_place(const GPtrArray *cause) {
    const Finding *first = first_of(cause);
    if (cause->len == 1) return first->where;
    if (first->omission.destructor) return first->omission.where;
    Location earliest = first->cause.where;
    for (guint i = 1; i < cause->len; i++) {
        Location where = ((const Finding *)cause->pdata[i])->cause.where;
        if (location_compare(where, earliest) < 0) earliest = where;
    }
    return earliest;
}

// Several functions may fill the same field.
static size_t count_fields(const GPtrArray *cause) {
    g_autoptr(GHashTable) fields = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < cause->len; i++) {
        const Finding *finding = cause->pdata[i];
        const char *field = finding->omission.line_to_add ? finding->omission.line_to_add : finding->message;
        g_hash_table_add(fields, (void *)field);
    }
    return g_hash_table_size(fields);
}

char *cause_headline(const GPtrArray *cause) {
    const Finding *first = first_of(cause);
    if (cause->len == 1) return g_strdup(first->message);
    if (first->omission.destructor) {
        size_t fields = count_fields(cause);
        return g_strdup_printf("`%s` leaves %zu field%s unreleased", first->omission.destructor, fields,
                               plural(fields));
    }
    const char *headline = first->cause.headline, *mark = strchr(headline, '#');
    return g_strdup_printf("%.*s%u%s", (int)(mark - headline), headline, cause->len, mark + 1);
}

// A message ends with the buffer's kind and size, in brackets.
static const char *closing_brackets(const char *message) {
    const char *at = message + strlen(message);
    if (!g_str_has_suffix(message, ")")) return at;
    for (int depth = 0; at-- > message;) {
        depth += (*at == ')') - (*at == '(');
        if (!depth) return at;
    }
    return "";
}

char *cause_member(const Finding *finding, const char *folder) {
    g_autofree char *place = location_for_display(finding->where, folder);
    const char *contents = closing_brackets(finding->message);
    return g_strdup_printf("`%s` is filled at %s%s%s", finding->subject, place, *contents ? " " : "",
                           contents);
}

GPtrArray *cause_helps(const GPtrArray *cause) {
    GPtrArray *helps = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < cause->len; i++) {
        const Finding *finding = cause->pdata[i];
        const char *help = cause->len > 1 && finding->cause.help ? finding->cause.help : finding->help;
        if (help && g_hash_table_add(seen, (char *)help)) g_ptr_array_add(helps, (char *)help);
    }
    return helps;
}
