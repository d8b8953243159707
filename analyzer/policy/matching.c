// An entry and its finding share the rule and the buffer. Beyond that, either the file and the
// function are the same, or the code is and the entry's function is gone: it was moved or renamed.
#include "policy/matching.h"

#include "report/identity.h"
#include "report/source.h"

enum { CODE_DIGITS = 8 };

typedef enum { SAME_FILE = 1, SAME_FUNCTION = 2, SAME_CODE = 4 } Likeness;

// From the surest match down.
static const unsigned MATCHES[] = {
    SAME_FILE | SAME_FUNCTION | SAME_CODE,
    SAME_FILE | SAME_FUNCTION,
    SAME_FUNCTION | SAME_CODE,
    SAME_FILE | SAME_CODE,
    SAME_CODE,
};

// ---- Findings as keys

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

static BaselineKey *keys_for(const Baseline *baseline, const GPtrArray *findings, Sources *sources) {
    Arena *arena = baseline->arena;
    BaselineKey *keys = ARENA_ARRAY(arena, BaselineKey, findings->len);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        keys[i] = (BaselineKey){keep_printable(arena, path_in_project(finding->where.path, baseline->root)),
                                keep_printable(arena, without_spaces(finding->function)),
                                finding->rule->id,
                                keep_printable(arena, without_spaces(finding->subject)),
                                code_hash(arena, sources, finding->where),
                                finding->involved != NULL};
    }
    return keys;
}

void baseline_add(Baseline *baseline, const GPtrArray *findings) {
    g_autoptr(Sources) sources = sources_new();
    const BaselineKey *keys = keys_for(baseline, findings, sources);
    for (guint i = 0; i < findings->len; i++)
        g_array_append_vals(baseline->entries, &(BaselineEntry){.key = keys[i], .state = ENTRY_MET}, 1);
}

// ---- Matching

// `layer->carry` and `*layer.carry` are one buffer.
static char *bare_name(const char *buffer) {
    GString *name = g_string_new(buffer + (*buffer == '*' && strchr(buffer, '.')));
    g_string_replace(name, "->", ".", 0);
    return g_string_free(name, false);
}

static char *shared_part(const BaselineKey *key, unsigned likeness) {
    g_autofree char *buffer = bare_name(key->buffer);
    return g_strjoin("\n", key->rule, buffer, likeness & SAME_FILE ? key->file : "",
                     likeness & SAME_FUNCTION ? key->function : "", likeness & SAME_CODE ? key->code : "",
                     NULL);
}

// A copy is no move. Only the analysis knows the names that macros make, so the text of a file that was not
// read cannot show that a function was renamed.
static bool may_match(const Baseline *baseline, const BaselineEntry *entry, unsigned likeness, Sight *sight) {
    if ((likeness & SAME_FILE) && (likeness & SAME_FUNCTION)) return true;
    g_autofree char *path = baseline_entry_path(baseline, entry);
    bool is_unread = !sight_has_read(sight, path) && g_file_test(path, G_FILE_TEST_EXISTS);
    return (!is_unread || (likeness & SAME_FUNCTION)) && !sight_finds(sight, path, entry->key.function);
}

// From each shared part to an array of the entries that are still free.
static GHashTable *free_entries(const Baseline *baseline, unsigned likeness) {
    GHashTable *by_part =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < baseline->entries->len; i++) {
        BaselineEntry *entry = &g_array_index(baseline->entries, BaselineEntry, i);
        if (entry->state == ENTRY_MET) continue;
        g_autofree char *part = shared_part(&entry->key, likeness);
        GPtrArray *alike = g_hash_table_lookup(by_part, part);
        if (!alike) g_hash_table_insert(by_part, g_steal_pointer(&part), alike = g_ptr_array_new());
        g_ptr_array_add(alike, entry);
    }
    return by_part;
}

static void pair_up(Baseline *baseline, const GPtrArray *findings, const BaselineKey *keys, unsigned likeness,
                    Sight *sight) {
    g_autoptr(GHashTable) by_part = free_entries(baseline, likeness);
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        g_autofree char *part = shared_part(&keys[i], likeness);
        GPtrArray *alike = g_hash_table_lookup(by_part, part);
        while (!finding->is_known && alike && alike->len) {
            BaselineEntry *entry = g_ptr_array_steal_index(alike, 0);
            if (!may_match(baseline, entry, likeness, sight)) continue;
            finding->is_known = true;
            entry->state = ENTRY_MET;
            entry->key = keys[i];
        }
    }
}

// ---- Entries that name the memory inside what a finding names

static size_t variable_length(const char *name) {
    return strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
}

static bool is_inside(const char *part, const char *whole) {
    part += strspn(part, "*");
    size_t length = variable_length(whole);
    return length && !whole[length] && variable_length(part) == length && part[length] &&
           !strncmp(part, whole, length);
}

static bool is_misuse(const char *rule) {
    static const char *const rules[] = {"double-free",     "use-after-free",  "use-after-move",
                                        "mismatched-free", "escape-dangling", NULL};
    return g_strv_contains(rules, rule);
}

static bool is_about_part(const BaselineKey *entry, const BaselineKey *key, const Finding *finding) {
    if (entry->is_counted || is_misuse(entry->rule) != is_misuse(key->rule)) return false;
    bool is_same_function =
        g_str_equal(entry->file, key->file) && g_str_equal(entry->function, key->function);
    if (is_same_function && g_str_equal(entry->code, key->code) &&
        (key->is_counted || is_inside(entry->buffer, key->buffer)))
        return true;
    return key->is_counted && strpbrk(entry->buffer, ".>") &&
           (is_same_function || g_strv_contains(finding->involved, entry->function));
}

// Release 0.1.0 named a lost tensor by its memory, where that was allocated. Such an entry takes the
// finding's key.
static void pair_with_parts(Baseline *baseline, const GPtrArray *findings, const BaselineKey *keys) {
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        for (guint k = 0; !finding->is_known && k < baseline->entries->len; k++) {
            BaselineEntry *entry = &g_array_index(baseline->entries, BaselineEntry, k);
            if (entry->state == ENTRY_MET || !is_about_part(&entry->key, &keys[i], finding)) continue;
            finding->is_known = true;
            entry->state = ENTRY_MET;
            entry->key = keys[i];
        }
    }
}

static EntryState state_of_unmet(const Baseline *baseline, const BaselineEntry *entry, Sight *sight) {
    g_autofree char *path = baseline_entry_path(baseline, entry);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) return ENTRY_STALE;
    if (!sight_has_read(sight, path)) return ENTRY_UNREAD;
    return sight_may_miss(sight, path, entry->key.function, entry->key.buffer) ? ENTRY_DOUBTFUL : ENTRY_STALE;
}

void baseline_match(Baseline *baseline, const GPtrArray *findings, Sight *sight) {
    BaselineEntry *entries = (BaselineEntry *)baseline->entries->data;
    for (guint i = 0; i < baseline->entries->len; i++) entries[i].state = ENTRY_UNREAD;
    const BaselineKey *keys = keys_for(baseline, findings, sight_sources(sight));
    for (size_t i = 0; i < G_N_ELEMENTS(MATCHES); i++) pair_up(baseline, findings, keys, MATCHES[i], sight);
    pair_with_parts(baseline, findings, keys);
    for (guint i = 0; i < baseline->entries->len; i++)
        if (entries[i].state != ENTRY_MET) entries[i].state = state_of_unmet(baseline, &entries[i], sight);
}
