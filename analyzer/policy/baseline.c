// A baseline is YAML with one sorted line for each finding and no line numbers, so it changes only where the
// findings do, and two branches' changes merge.
#include "policy/baseline.h"

#include "base/arena.h"
#include "model/document.h"
#include "report/identity.h"
#include "report/source.h"

#include <string.h>

enum { BASELINE_VERSION = 1, CODE_DIGITS = 8 };

struct Baseline {
    Arena *arena;
    GArray *entries;
};

// What an entry and a finding must share besides the rule, the function and the buffer, from the surest match
// down. The code tells two alike findings apart, and follows one into a renamed file.
typedef enum { SAME_FILE_AND_CODE, SAME_FILE, SAME_CODE, MATCH_COUNT } Match;

// ---- Findings as entries

static const char *code_hash(Arena *arena, Sources *sources, Location where) {
    g_autoptr(GString) code = g_string_new(NULL);
    SourceLine line;
    for (uint32_t n = where.line; n <= where.end_line && sources_line(sources, where.path, n, &line); n++) {
        size_t start = n == where.line ? source_line_offset(line, where.column) : 0;
        size_t end = n == where.end_line ? source_line_offset(line, where.end_column) : line.length;
        if (end > start) g_string_append_len(code, line.text + start, (gssize)(end - start));
    }
    g_autofree char *packed = without_spaces(code->str);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, packed, -1);
    return arena_printf(arena, "%.*s", CODE_DIGITS, hash);
}

// Takes the text. What comes back is valid UTF-8 on one line, as YAML needs.
static const char *keep_printable(Arena *arena, char *text) {
    g_autofree char *safe = report_printable(text);
    g_free(text);
    return arena_strdup(arena, safe);
}

static BaselineEntry entry_for(Arena *arena, Sources *sources, const Finding *finding, const char *root) {
    return (BaselineEntry){.file = keep_printable(arena, path_in_project(finding->where.path, root)),
                           .function = keep_printable(arena, without_spaces(finding->function)),
                           .rule = finding->rule->id,
                           .buffer = keep_printable(arena, without_spaces(finding->subject)),
                           .code = code_hash(arena, sources, finding->where)};
}

// ---- Writing

static const char *quoted(Arena *arena, const char *text) {
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    return arena_printf(arena, "\"%s\"", escaped->str);
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *baseline_render(const Finding *findings, size_t count, const char *root) {
    Arena *arena = arena_new();
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++) {
        BaselineEntry entry = entry_for(arena, sources, &findings[i], root);
        g_ptr_array_add(lines,
                        g_strdup_printf("  - {file: %s, function: %s, rule: %s, buffer: %s, code: \"%s\"}\n",
                                        quoted(arena, entry.file), quoted(arena, entry.function), entry.rule,
                                        quoted(arena, entry.buffer), entry.code));
    }
    g_ptr_array_sort(lines, compare_lines);
    GString *text =
        g_string_new("# Known findings, which gpulint leaves out. `--write-baseline` writes this file.\n");
    g_string_append_printf(text, "version: %d\nfindings:\n", BASELINE_VERSION);
    for (guint i = 0; i < lines->len; i++) g_string_append(text, lines->pdata[i]);
    arena_free(arena);
    return g_string_free(text, false);
}

// ---- Reading

static const char *read_part(Baseline *baseline, Document *document, const Node *item, const char *key) {
    const Node *value = node_get(item, key);
    if (!value) document_fail(document, item, "this entry has no `%s`", key);
    if (value && value->kind != NODE_TEXT) document_text(document, value);
    return arena_strdup(baseline->arena, value ? value->text : "");
}

static void read_entry(Baseline *baseline, Document *document, const Node *item) {
    static const char *const keys[] = {"file", "function", "rule", "buffer", "code", NULL};
    if (!document_map(document, item, keys)) return;
    BaselineEntry entry = {.line = item->line};
    const char **parts[] = {&entry.file, &entry.function, &entry.rule, &entry.buffer, &entry.code};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) *parts[i] = read_part(baseline, document, item, keys[i]);
    g_array_append_val(baseline->entries, entry);
}

Baseline *baseline_load(const char *path, GError **error) {
    static const char *const keys[] = {"version", "findings", NULL};
    Arena *arena = arena_new();
    Baseline *baseline = ARENA_NEW(arena, Baseline);
    *baseline = (Baseline){arena, g_array_new(false, false, sizeof(BaselineEntry))};
    Document *document = document_read(path);
    document_check_version(document, BASELINE_VERSION);
    document_map(document, document_root(document), keys);
    const Node *list = node_get(document_root(document), "findings");
    if (list && (list->kind == NODE_MAP || *list->text))
        document_fail(document, list, "`findings` takes a list");
    for (const Node *item = list ? list->first : NULL; item; item = item->next)
        read_entry(baseline, document, item);
    if (!document_finish(document, error)) baseline_free(g_steal_pointer(&baseline));
    return baseline;
}

void baseline_free(Baseline *baseline) {
    if (!baseline) return;
    g_array_unref(baseline->entries);
    arena_free(baseline->arena);
}

const BaselineEntry *baseline_entries(const Baseline *baseline, size_t *count) {
    *count = baseline->entries->len;
    return (const BaselineEntry *)baseline->entries->data;
}

char *baseline_entry_path(const BaselineEntry *entry, const char *root) {
    return g_canonicalize_filename(entry->file, root);
}

// ---- Matching

static char *match_key(const BaselineEntry *entry, Match match) {
    return g_strjoin("\n", entry->rule, entry->function, entry->buffer, match == SAME_CODE ? "" : entry->file,
                     match == SAME_FILE ? "" : entry->code, NULL);
}

static bool file_exists(const BaselineEntry *entry, const char *root) {
    g_autofree char *path = baseline_entry_path(entry, root);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

// From each key to an array of the entries that are still free.
static GHashTable *free_entries(const Baseline *baseline, Match match, const char *root) {
    GHashTable *by_key =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < baseline->entries->len; i++) {
        BaselineEntry *entry = &g_array_index(baseline->entries, BaselineEntry, i);
        if (entry->is_matched || (match == SAME_CODE && file_exists(entry, root))) continue;
        g_autofree char *key = match_key(entry, match);
        GPtrArray *alike = g_hash_table_lookup(by_key, key);
        if (!alike) g_hash_table_insert(by_key, g_steal_pointer(&key), alike = g_ptr_array_new());
        g_ptr_array_add(alike, entry);
    }
    return by_key;
}

static void pair_up(Baseline *baseline, BaselineEntry *found, size_t count, Match match, const char *root) {
    g_autoptr(GHashTable) by_key = free_entries(baseline, match, root);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *key = match_key(&found[i], match);
        GPtrArray *alike = g_hash_table_lookup(by_key, key);
        if (found[i].is_matched || !alike || !alike->len) continue;
        BaselineEntry *entry = g_ptr_array_steal_index(alike, 0);
        found[i].is_matched = entry->is_matched = true;
    }
}

size_t baseline_apply(Baseline *baseline, GArray *findings, const char *root) {
    g_autoptr(Sources) sources = sources_new();
    guint count = findings->len, kept = 0;
    BaselineEntry *found = ARENA_ARRAY(baseline->arena, BaselineEntry, count);
    for (guint i = 0; i < count; i++)
        found[i] = entry_for(baseline->arena, sources, &g_array_index(findings, Finding, i), root);
    for (Match match = 0; match < MATCH_COUNT; match++) pair_up(baseline, found, count, match, root);
    for (guint i = 0; i < count; i++)
        if (!found[i].is_matched)
            g_array_index(findings, Finding, kept++) = g_array_index(findings, Finding, i);
    g_array_set_size(findings, kept);
    return count - kept;
}
