// Identities and fingerprints, which SARIF, GitLab, baselines and the check of a fix all rest on.
#include "report/identity.h"

#include "report/words.h"

enum { FINGERPRINT_DIGITS = 32 };

char *path_in_project(const char *path, const char *root) {
    const char *relative = path ? path_below(path, root) : "";
    return g_strdup(relative ? relative : path);
}

char *without_spaces(const char *text) {
    GString *packed = g_string_new(NULL);
    for (; text && *text; text++)
        if (!g_ascii_isspace(*text)) g_string_append_c(packed, *text);
    return g_string_free(packed, FALSE);
}

char *finding_identity(const Finding *finding, const char *root) {
    g_autofree char *path = path_in_project(finding->where.path, root);
    g_autofree char *function = without_spaces(finding->function);
    g_autofree char *subject = without_spaces(finding->subject);
    return g_strdup_printf("%s\n%s\n%s\n%s\n", finding->rule->id, path, function, subject);
}

GPtrArray *report_fingerprints(const Report *report, const char *root) {
    GPtrArray *fingerprints = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) occurrences = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < report->finding_count + report->hidden_count; i++) {
        const Finding *finding =
            i < report->finding_count ? &report->findings[i] : &report->hidden[i - report->finding_count];
        g_autofree char *identity = finding_identity(finding, root);
        char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
        unsigned occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(occurrences, hash)) + 1;
        g_ptr_array_add(fingerprints, g_strdup_printf("%.*s:%u", FINGERPRINT_DIGITS, hash, occurrence));
        g_hash_table_insert(occurrences, hash, GUINT_TO_POINTER(occurrence));
    }
    return fingerprints;
}
