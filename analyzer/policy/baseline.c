// A baseline is YAML with one sorted line for each finding and no line numbers, so it changes only where the
// findings do, and two branches' changes merge.
#include "policy/baseline.h"

#include "model/document.h"
#include "project/folders.h"
#include "report/words.h"

#include <string.h>

#define HEADING "# Known findings, which gpulint leaves out. `--write-baseline` writes this file.\n"

enum { BASELINE_VERSION = 1 };

// ---- Where paths start

static char *folder_of(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    return resolved_folder(folder);
}

// A file that lies outside its project may be shared with others, so then paths start at what holds both: the
// repository, or where there is none, the working folder.
static char *root_for_new_file(const char *path, const char *project) {
    g_autofree char *folder = folder_of(path);
    g_autofree char *outer = folder_repository(project);
    if (!outer) outer = resolved_folder(NULL);
    bool is_shared =
        !path_is_within(folder, project) && path_is_within(folder, outer) && path_is_within(project, outer);
    return g_strdup(is_shared ? outer : project);
}

static size_t count_existing(const Baseline *baseline, const char *root) {
    size_t count = 0;
    for (guint i = 0; i < baseline->entries->len; i++)
        count += folder_has(root, g_array_index(baseline->entries, BaselineEntry, i).key.file);
    return count;
}

// The run that wrote the file may have had another root, and then its entries would all look stale.
static void fit_root(Baseline *baseline, const char *project) {
    size_t most = count_existing(baseline, project);
    if (most) baseline->root = arena_strdup(baseline->arena, project);
    if (most == baseline->entries->len) return;
    g_autofree char *folder = folder_of(baseline->path);
    g_autofree char *own = folder_root(folder);
    g_autofree char *repository = folder_repository(project);
    g_autofree char *here = resolved_folder(NULL);
    const char *roots[] = {own, repository, here};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
        size_t count = roots[i] ? count_existing(baseline, roots[i]) : 0;
        if (count > most) baseline->root = arena_strdup(baseline->arena, roots[i]);
        most = MAX(most, count);
    }
}

char *baseline_entry_path(const Baseline *baseline, const BaselineEntry *entry) {
    return g_canonicalize_filename(entry->key.file, baseline->root);
}

Baseline *baseline_new(const char *path, const char *project) {
    Arena *arena = arena_new();
    g_autofree char *root = root_for_new_file(path, project);
    Baseline *baseline = ARENA_NEW(arena, Baseline);
    *baseline = (Baseline){.arena = arena,
                           .path = arena_strdup(arena, path),
                           .root = arena_strdup(arena, root),
                           .entries = g_array_new(false, false, sizeof(BaselineEntry))};
    return baseline;
}

void baseline_free(Baseline *baseline) {
    if (!baseline) return;
    g_array_unref(baseline->entries);
    arena_free(baseline->arena);
}

// ---- Comments

static bool is_comment(const char *line) { return line[strspn(line, " \t")] == '#'; }

static char **lines_of(const char *text) {
    char **lines = g_strsplit(text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), "\n", -1);
    for (char **line = lines; *line; line++) g_strchomp(*line);
    return lines;
}

// The comment lines that come straight before `lines[at]`, each with its line end.
static char *comments_above(char *const *lines, size_t at) {
    size_t first = at;
    while (first && is_comment(lines[first - 1])) first--;
    GString *comments = g_string_new(NULL);
    for (; first < at; first++) g_string_append_printf(comments, "%s\n", lines[first]);
    return g_string_free(comments, false);
}

static const char *comment_beside(const char *line) {
    const char *code = strstr(line, "code:"), *end = code ? strchr(code, '}') : NULL;
    return end && is_comment(end + 1) ? end + 1 : NULL;
}

static void read_comments(Baseline *baseline) {
    g_auto(GStrv) lines = lines_of(baseline->text);
    guint count = g_strv_length(lines);
    for (guint i = 0; i < baseline->entries->len; i++) {
        BaselineEntry *entry = &g_array_index(baseline->entries, BaselineEntry, i);
        if (!entry->line || entry->line > count) continue;
        g_autofree char *above = comments_above(lines, entry->line - 1);
        entry->above = arena_strdup(baseline->arena, above);
        entry->beside = arena_strdup(baseline->arena, comment_beside(lines[entry->line - 1]));
    }
}

static char *heading_of(const Baseline *baseline) {
    if (!baseline->text) return g_strdup(HEADING);
    g_auto(GStrv) lines = lines_of(baseline->text);
    size_t count = 0;
    while (lines[count] && is_comment(lines[count])) count++;
    return comments_above(lines, count);
}

// ---- Reading

static const char *read_part(Baseline *baseline, Document *document, const Node *item, const char *key) {
    const Node *value = node_get(item, key);
    if (!value) document_fail(document, item, "this entry has no `%s`", key);
    if (value && value->kind != NODE_TEXT) document_text(document, value);
    return arena_strdup(baseline->arena, value ? value->text : "");
}

static void read_entry(Baseline *baseline, Document *document, const Node *item) {
    static const char *const names[] = {"file", "function", "rule", "buffer", "code", "counted", NULL};
    if (!document_map(document, item, names)) return;
    BaselineEntry entry = {.line = item->line};
    BaselineKey *key = &entry.key;
    const char **parts[] = {&key->file, &key->function, &key->rule, &key->buffer, &key->code};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        *parts[i] = read_part(baseline, document, item, names[i]);
    key->is_counted = document_flag(document, node_get(item, "counted"), false);
    g_array_append_val(baseline->entries, entry);
}

Baseline *baseline_load(const char *path, const char *project, GError **error) {
    static const char *const keys[] = {"version", "findings", NULL};
    g_autoptr(Baseline) baseline = baseline_new(path, project);
    Document *document = document_read(path);
    document_check_version(document, BASELINE_VERSION);
    document_map(document, document_root(document), keys);
    const Node *list = node_get(document_root(document), "findings");
    if (list && (list->kind == NODE_MAP || *list->text))
        document_fail(document, list, "`findings` takes a list");
    for (const Node *item = list ? list->first : NULL; item; item = item->next)
        read_entry(baseline, document, item);
    if (!document_finish(document, error)) return NULL;
    g_autofree char *text = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL)) {
        baseline->text = arena_strdup(baseline->arena, text);
        read_comments(baseline);
    }
    fit_root(baseline, project);
    return g_steal_pointer(&baseline);
}

// ---- Writing

typedef struct {
    const char *text;
    const BaselineEntry *entry;
} Line;

static const char *quoted(Arena *arena, const char *text) {
    g_autofree char *printable = report_printable(text);
    g_autoptr(GString) escaped = g_string_new(printable);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    return arena_printf(arena, "\"%s\"", escaped->str);
}

static const char *line_for(Arena *arena, const BaselineKey *key) {
    bool is_plain = *key->rule && !key->rule[strspn(key->rule, G_CSET_a_2_z "-")];
    return arena_printf(arena, "  - {file: %s, function: %s, rule: %s, buffer: %s, code: %s%s}",
                        quoted(arena, key->file), quoted(arena, key->function),
                        is_plain ? key->rule : quoted(arena, key->rule), quoted(arena, key->buffer),
                        quoted(arena, key->code), key->is_counted ? ", counted: true" : "");
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(((const Line *)a)->text, ((const Line *)b)->text);
}

char *baseline_render(const Baseline *baseline) {
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(Line));
    for (guint i = 0; i < baseline->entries->len; i++) {
        const BaselineEntry *entry = &g_array_index(baseline->entries, BaselineEntry, i);
        if (entry->state == ENTRY_STALE) continue;
        g_array_append_vals(lines, &(Line){line_for(baseline->arena, &entry->key), entry}, 1);
    }
    g_array_sort(lines, compare_lines);
    g_autofree char *heading = heading_of(baseline);
    GString *text = g_string_new(heading);
    g_string_append_printf(text, "version: %d\nfindings:\n", BASELINE_VERSION);
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        g_string_append_printf(text, "%s%s%s\n", line->entry->above ? line->entry->above : "", line->text,
                               line->entry->beside ? line->entry->beside : "");
    }
    if (baseline->text && strstr(baseline->text, "\r\n")) g_string_replace(text, "\n", "\r\n", 0);
    return g_string_free(text, false);
}
