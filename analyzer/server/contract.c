// A function's contract is its printed summary, less all that is not about buffers, with each buffer named by
// the place that it is left in.
#include "engine/summary/summary.h"
#include "server/descriptions.h"

#include <stdlib.h>

enum { MOST_LINES = 20, LONGEST_CONDITION = 60, MOST_OWNERS = 4 };

static char **lines_of_summary(const Summary *summary) {
    g_autofree char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream) g_error("out of memory");
    summary_print(summary, stream);
    fclose(stream);
    char **lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) g_strstrip(*line);
    return lines;
}

// `@(p)` is what `p` held on entry, which is what a caller means by `p`.
static void drop_entry_marks(GString *line) {
    for (const char *mark; (mark = strstr(line->str, "@("));) {
        gssize start = mark - line->str, end = start + 2;
        for (int depth = 1; line->str[end]; end++)
            if (!(depth += (line->str[end] == '(') - (line->str[end] == ')'))) break;
        if (line->str[end]) g_string_erase(line, end, 1);
        g_string_erase(line, start, 2);
    }
}

// From each `bufferN` to the first place that is set to it.
static GHashTable *places_of_buffers(char **lines) {
    GHashTable *places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GRegex) store = g_regex_new("^sets (.*?) to (buffer\\d+)( if |$)", G_REGEX_RAW, 0, NULL);
    for (; *lines; lines++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_autofree char *buffer =
            g_regex_match(store, *lines, 0, &match) ? g_match_info_fetch(match, 2) : NULL;
        if (buffer && !g_hash_table_contains(places, buffer))
            g_hash_table_insert(places, g_steal_pointer(&buffer), g_match_info_fetch(match, 1));
    }
    return places;
}

static gboolean name_buffer(const GMatchInfo *match, GString *line, void *places) {
    g_autofree char *buffer = g_match_info_fetch(match, 0);
    const char *place = g_hash_table_lookup(places, buffer);
    g_string_append(line, place ? place : buffer);
    return false;
}

static char *readable(const char *printed, GHashTable *places) {
    g_autoptr(GRegex) buffer = g_regex_new("(?<![\\w.(])buffer\\d+\\b", G_REGEX_RAW, 0, NULL);
    GString *line = g_string_new(printed);
    // A buffer's place may lie in another buffer.
    for (int i = 0; i < MOST_OWNERS; i++) {
        g_autofree char *named = g_regex_replace_eval(buffer, line->str, -1, 0, 0, name_buffer, places, NULL);
        g_string_assign(line, named);
    }
    drop_entry_marks(line);
    const char *condition = strstr(line->str, " if ");
    if (condition && strlen(condition) > LONGEST_CONDITION)
        g_string_append(g_string_truncate(line, (size_t)(condition - line->str)), " on some paths");
    return g_string_free(line, false);
}

static GPtrArray *contract_of(const Summary *summary) {
    static const char *const verbs[] = {"acquires ",   "releases ", "only clears ", "hands over ",
                                        "gives away ", "lends ",    "gives up on "};
    g_auto(GStrv) lines = lines_of_summary(summary);
    g_autoptr(GHashTable) places = places_of_buffers(lines);
    GPtrArray *contract = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
        for (char **line = lines; *line; line++) {
            g_autofree char *clause = g_str_has_prefix(*line, verbs[i]) ? readable(*line, places) : NULL;
            if (clause && g_hash_table_add(seen, g_strdup(clause)))
                g_ptr_array_add(contract, g_steal_pointer(&clause));
        }
    }
    return contract;
}

char *describe_function(const Function *function) {
    const char *name = function->name;
    if (!function->is_relevant) return NULL;
    if (!function->summary) return g_strdup_printf("`%s` was too large or too tangled to follow.", name);
    g_autoptr(GPtrArray) contract = contract_of(function->summary);
    if (!contract->len) return g_strdup_printf("`%s` neither gives its caller a buffer nor takes one.", name);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "What `%s` does to buffers:\n\n```text\n", name);
    for (guint i = 0; i < MIN(contract->len, MOST_LINES); i++)
        g_string_append_printf(text, "%s\n", (const char *)contract->pdata[i]);
    if (contract->len > MOST_LINES) g_string_append_printf(text, "and %u more\n", contract->len - MOST_LINES);
    return g_string_free(g_string_append(text, "```"), false);
}
