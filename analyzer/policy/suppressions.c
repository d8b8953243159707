// Finds suppression comments in the space between tokens, so that the same words in a string mean nothing.
#include "policy/suppressions.h"

#include "frontend/charset.h"
#include "frontend/tokens.h"
#include "policy/rule_names.h"
#include "project/inputs.h"
#include "report/order.h"
#include "report/words.h"

#include <string.h>

#define MARKER "gpulint-ignore"
#define FILE_SUFFIX "-file"

// One name of one comment.
typedef struct {
    Location where;
    const char *name; // NULL if the comment names no rule
    const char *reason;
    uint32_t line; // that it covers; 0 for the whole file
    bool is_used;
} Entry;

struct Suppressions {
    Arena *arena;
    const char **known; // every rule's id and group
    GHashTable *files;  // from a path to its array of Entry
    GHashTable *charsets;
    const EmbeddedFile *unsaved;
};

typedef struct {
    Arena *arena;
    GArray *entries;
    const char *path, *end;
    const char *counted, *line_start; // how far lines have been counted
    uint32_t line;
} Scanner;

// What lies between two tokens.
typedef struct {
    const char *start, *end;
    bool follows_code;
} Space;

static Location locate(Scanner *scanner, const char *place) {
    for (; scanner->counted < place; scanner->counted++) {
        if (!is_line_break(scanner->counted, scanner->end)) continue;
        scanner->line++;
        scanner->line_start = scanner->counted + 1;
    }
    uint32_t column = (uint32_t)(place - scanner->line_start) + 1;
    return (Location){scanner->path, scanner->line, column, scanner->line, column + strlen(MARKER)};
}

// A comment after code is about that line. Any other is about the next code, which more comments may come
// before; an empty line cuts it off.
static uint32_t covered_line(Space space, const char *marker, uint32_t line) {
    bool is_trailing = space.follows_code, is_blank = false;
    for (const char *at = space.start; at < marker; at++) is_trailing &= !is_line_break(at, space.end);
    for (const char *at = marker; !is_trailing && at < space.end; at++) {
        if (is_line_break(at, space.end) && is_blank) break;
        line += is_line_break(at, space.end);
        is_blank = is_line_break(at, space.end) || (is_blank && g_ascii_isspace(*at));
    }
    return line;
}

// The text in the brackets that open at `at`, or NULL.
static char *bracketed(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\t')) at++;
    if (at == end || *at != '(') return NULL;
    const char *close = ++at;
    while (close < end && *close != ')' && !is_line_break(close, end)) close++;
    return close < end && *close == ')' ? g_strstrip(g_strndup(at, (size_t)(close - at))) : NULL;
}

// What follows the brackets on their line, up to the comment's end.
static const char *reason_after(Arena *arena, const char *at, const char *end) {
    while (at < end && *at != ')' && !is_line_break(at, end)) at++;
    while (at < end && *at && strchr("):- \t", *at)) at++;
    const char *last = at;
    while (last < end && !is_line_break(last, end) && !(*last == '*' && last + 1 < end && last[1] == '/'))
        last++;
    g_autofree char *reason = g_strndup(at, (size_t)(last - at));
    return arena_strdup(arena, g_strchomp(reason));
}

static void read_comment(Scanner *scanner, Space space, const char *marker) {
    const char *rest = marker + strlen(MARKER);
    size_t suffix = strlen(FILE_SUFFIX);
    bool is_for_file = (size_t)(space.end - rest) >= suffix && memcmp(rest, FILE_SUFFIX, suffix) == 0;
    Entry entry = {.where = locate(scanner, marker), .reason = reason_after(scanner->arena, rest, space.end)};
    entry.line = is_for_file ? 0 : covered_line(space, marker, entry.where.line);
    g_autofree char *list = bracketed(rest + (is_for_file ? suffix : 0), space.end);
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    if (!*names) g_array_append_val(scanner->entries, entry);
    for (char **name = names; *name; name++) {
        entry.name = arena_strdup(scanner->arena, g_strstrip(*name));
        if (*entry.name || name == names) g_array_append_val(scanner->entries, entry);
    }
}

// Prose that only mentions the marker has a word before it.
static bool opens_comment(Space space, const char *marker) {
    while (marker > space.start && (marker[-1] == ' ' || marker[-1] == '\t')) marker--;
    return marker > space.start && strchr("/*!\r\n", marker[-1]);
}

static void read_space(Scanner *scanner, Space space) {
    const char *at = space.start;
    while ((at = memmem(at, (size_t)(space.end - at), MARKER, strlen(MARKER)))) {
        if (opens_comment(space, at)) read_comment(scanner, space, at);
        at += strlen(MARKER);
    }
}

static void scan(Scanner *scanner, const char *text, size_t length) {
    Lexer lexer = lexer_start(text, length);
    for (bool follows_code = false, is_done = false; !is_done; follows_code = true) {
        const char *start = lexer.at;
        Word word = lexer_next(&lexer);
        read_space(scanner, (Space){start, word.start, follows_code});
        is_done = word.kind == WORD_END;
    }
}

static GArray *entries_of(Suppressions *suppressions, const char *path) {
    GArray *entries = g_hash_table_lookup(suppressions->files, path);
    if (entries) return entries;
    entries = g_array_new(false, false, sizeof(Entry));
    path = arena_strdup(suppressions->arena, path);
    g_hash_table_insert(suppressions->files, (char *)path, entries);
    const char *failure;
    g_autoptr(GBytes) bytes = source_text_or_unsaved(suppressions->unsaved, path, &failure);
    size_t length = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &length) : NULL;
    const char *charset = suppressions->charsets ? g_hash_table_lookup(suppressions->charsets, path) : NULL;
    g_autoptr(GBytes) decoded = charset ? charset_decode(charset, text, length) : NULL;
    if (decoded) text = g_bytes_get_data(decoded, &length);
    if (text && memmem(text, length, MARKER, strlen(MARKER)))
        scan(&(Scanner){suppressions->arena, entries, path, text + length, text, text, 1}, text, length);
    return entries;
}

Suppressions *suppressions_new(const GPtrArray *rules) {
    Arena *arena = arena_new();
    Suppressions *suppressions = ARENA_NEW(arena, Suppressions);
    *suppressions = (Suppressions){
        arena, rule_names(rules),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref), NULL, NULL};
    return suppressions;
}

void suppressions_free(Suppressions *suppressions) {
    if (!suppressions) return;
    g_hash_table_unref(suppressions->files);
    g_free((void *)suppressions->known);
    arena_free(suppressions->arena);
}

void suppressions_set_sources(Suppressions *suppressions, GHashTable *charsets, const EmbeddedFile *unsaved) {
    suppressions->unsaved = unsaved;
    suppressions->charsets = charsets;
}

void suppressions_read(Suppressions *suppressions, const char *path) { entries_of(suppressions, path); }

// Marks every comment that covers the place as used, and returns the reason of the last.
static const char *use_comments(Suppressions *suppressions, const RuleInfo *rule, Location where) {
    GArray *entries = where.path ? entries_of(suppressions, where.path) : NULL;
    const char *reason = NULL;
    for (guint i = 0; entries && i < entries->len; i++) {
        Entry *entry = &g_array_index(entries, Entry, i);
        bool is_there =
            !entry->line || (entry->line >= where.line && entry->line <= MAX(where.line, where.end_line));
        if (!is_there || !entry->name || !rule_is_called(rule, entry->name)) continue;
        entry->is_used = true;
        reason = entry->reason;
    }
    return reason;
}

// The text format shows a finding under its destructor or its cause, so the comment may be there.
const char *suppressions_reason(Suppressions *suppressions, const Finding *finding) {
    const Location places[] = {finding->omission.where, finding->cause.where, finding->where};
    const char *reason = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const char *given = use_comments(suppressions, finding->rule, places[i]);
        if (given) reason = given;
    }
    return reason;
}

static IdleComment describe(const Suppressions *suppressions, const Entry *entry) {
    Arena *arena = suppressions->arena;
    const char *const *known = suppressions->known;
    if (!entry->name || !*entry->name)
        return (IdleComment){entry->where, "it names no rule; write `" MARKER "(RULE): reason`", false};
    if (g_strv_contains(known, entry->name))
        return (IdleComment){entry->where,
                             arena_printf(arena, "unused, since there is no `%s` finding %s", entry->name,
                                          entry->line ? "on its line" : "in its file"),
                             true};
    const char *nearest = nearest_name(entry->name, known, g_strv_length((char **)known));
    const char *hint =
        nearest ? arena_printf(arena, "did you mean `%s`?", nearest) : "`gpulint explain` lists them";
    return (IdleComment){entry->where, arena_printf(arena, "unknown rule `%s`; %s", entry->name, hint),
                         false};
}

static int compare_comments(const void *a, const void *b) {
    return location_compare(((const IdleComment *)a)->where, ((const IdleComment *)b)->where);
}

GArray *suppressions_idle(const Suppressions *suppressions) {
    GArray *idle = g_array_new(false, false, sizeof(IdleComment));
    GHashTableIter files;
    GArray *entries;
    g_hash_table_iter_init(&files, suppressions->files);
    while (g_hash_table_iter_next(&files, NULL, (void **)&entries)) {
        for (guint i = 0; i < entries->len; i++) {
            const Entry *entry = &g_array_index(entries, Entry, i);
            // Only a run of the program can meet these rules.
            if (entry->is_used || (entry->name && g_str_has_prefix(entry->name, "runtime-"))) continue;
            IdleComment comment = describe(suppressions, entry);
            g_array_append_val(idle, comment);
        }
    }
    g_array_sort(idle, compare_comments); // stable
    return idle;
}
