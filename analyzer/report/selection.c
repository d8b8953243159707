// Turns --select and --ignore into the set of rules that are reported.
#include "report/report.h"
#include "report/words.h"

#include <string.h>

#define ADVICE_GROUP "advice"

struct Selection {
    GPtrArray *rules; // of RuleInfo
};

// How directly a list names a rule.
typedef enum { NOT_NAMED, NAMED_BY_GROUP, NAMED_BY_ID } Naming;

static GPtrArray *split_names(const char *const *lists) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (; lists && *lists; lists++) {
        if (!**lists) g_ptr_array_add(names, g_strdup(""));
        g_auto(GStrv) parts = g_strsplit(*lists, ",", -1);
        for (char **part = parts; *part; part++) g_ptr_array_add(names, g_strdup(g_strstrip(*part)));
    }
    return names;
}

static bool contains(GPtrArray *names, const char *name) {
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static bool check_names(GPtrArray *names, const char *option, GPtrArray *known, GError **error) {
    for (size_t i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (contains(known, name)) continue;
        const char *nearest = nearest_name(name, (const char *const *)known->pdata, known->len);
        g_autofree char *shown = report_printable(name);
        g_autofree char *hint = nearest ? g_strdup_printf("did you mean `%s`?", nearest)
                                        : g_strdup("`gpulint explain` lists them");
        g_set_error(error, REPORT_ERROR, 0, "%s: no rule or group is called `%s`; %s", option, shown, hint);
        return false;
    }
    return true;
}

static Naming naming(GPtrArray *names, const RuleInfo *rule) {
    if (contains(names, rule->id)) return NAMED_BY_ID;
    return contains(names, rule->group) ? NAMED_BY_GROUP : NOT_NAMED;
}

static bool keeps_defaults(GPtrArray *selected) {
    for (size_t i = 0; i < selected->len; i++)
        if (strcmp(selected->pdata[i], ADVICE_GROUP) != 0) return false;
    return true;
}

static bool is_on(const RuleInfo *rule, GPtrArray *selected, GPtrArray *ignored) {
    bool by_default = keeps_defaults(selected) && strcmp(rule->group, ADVICE_GROUP) != 0;
    return (by_default ? NAMED_BY_GROUP : naming(selected, rule)) > naming(ignored, rule);
}

Selection *selection_new(const RuleInfo *const *rules, size_t rule_count, const char *const *select,
                         const char *const *ignore, GError **error) {
    g_autoptr(GPtrArray) selected = split_names(select);
    g_autoptr(GPtrArray) ignored = split_names(ignore);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; i < rule_count; i++) {
        g_ptr_array_add(known, (void *)rules[i]->id);
        g_ptr_array_add(known, (void *)rules[i]->group);
    }
    if (!check_names(selected, "--select", known, error) || !check_names(ignored, "--ignore", known, error))
        return NULL;

    Selection *selection = g_new(Selection, 1);
    selection->rules = g_ptr_array_new();
    for (size_t i = 0; i < rule_count; i++)
        if (is_on(rules[i], selected, ignored)) g_ptr_array_add(selection->rules, (void *)rules[i]);
    return selection;
}

void selection_free(Selection *selection) {
    if (!selection) return;
    g_ptr_array_unref(selection->rules);
    g_free(selection);
}

static gboolean is_same_rule(const void *a, const void *b) {
    return strcmp(((const RuleInfo *)a)->id, ((const RuleInfo *)b)->id) == 0;
}

bool selection_has(const Selection *selection, const RuleInfo *rule) {
    return g_ptr_array_find_with_equal_func(selection->rules, rule, is_same_rule, NULL);
}
