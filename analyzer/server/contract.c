// A function's contract, as Markdown.
#include "engine/summary/words.h"
#include "server/descriptions.h"

enum { MOST_LINES = 20 };

char *describe_function(const Function *function) {
    const char *name = function->name;
    if (!function->is_relevant) return NULL;
    if (!function->summary) return g_strdup_printf("`%s` was too large or too tangled to follow.", name);
    g_autoptr(GPtrArray) contract = contract_clauses(function);
    if (!contract->len) return g_strdup_printf("`%s` neither gives its caller a buffer nor takes one.", name);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "What `%s` does to buffers:\n\n", name);
    for (guint i = 0; i < MIN(contract->len, MOST_LINES); i++)
        g_string_append_printf(text, "- %s\n", (const char *)contract->pdata[i]);
    if (contract->len > MOST_LINES)
        g_string_append_printf(text, "- and %u more\n", contract->len - MOST_LINES);
    return g_string_free(text, false);
}
