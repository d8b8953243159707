// The IR says what was compiled. What was not is read as words, and any doubt counts as out of sight.
#include "policy/sight.h"

#include "base/not_followed.h"
#include "frontend/tokens.h"
#include "ir/ir.h"
#include "project/inputs.h"
#include "report/identity.h"

typedef struct {
    Word word;
    uint32_t line;
} Token;

// A function that was compiled.
typedef struct {
    const char *name;
    uint32_t first, last; // lines
    const IrUnit *unit;
} Body;

typedef struct {
    const char *path;
    GBytes *text;
    GArray *tokens, *bodies;
} File;

struct Sight {
    Arena *arena;
    const GPtrArray *units;
    const GArray *gaps, *not_followed;
    GHashTable *read;  // a set of paths
    GHashTable *files; // from a path to its File, once it has been asked about
    const EmbeddedFile *unsaved;
    Sources *sources;
    bool has_failure;
};

// ---- Files

static void free_file(void *data) {
    File *file = data;
    g_bytes_unref(file->text);
    g_array_unref(file->tokens);
    g_array_unref(file->bodies);
}

static GArray *tokens_of(GBytes *bytes) {
    GArray *tokens = g_array_new(true, false, sizeof(Token));
    size_t length = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &length) : NULL, *counted = text;
    if (!length) return tokens;
    Lexer lexer = lexer_start(text, length);
    for (Token token = {lexer_next(&lexer), 1}; token.word.kind != WORD_END;
         token.word = lexer_next(&lexer)) {
        for (; counted < token.word.start; counted++) token.line += is_line_break(counted, text + length);
        g_array_append_val(tokens, token);
    }
    return tokens;
}

static void add_bodies(Sight *sight, File *file, const IrUnit *unit) {
    IrId id = 0;
    while (id < unit->file_count && !g_str_equal(unit->files[id], file->path)) id++;
    for (uint32_t i = 0; id < unit->file_count && i < unit->function_count; i++) {
        const IrFunction *function = &unit->functions[i];
        if (function->span.file != id || function->symbol == IR_NONE) continue;
        g_autofree char *name = without_spaces(unit->symbols[function->symbol].name);
        Body body = {arena_strdup(sight->arena, name), function->span.line,
                     MAX(function->span.end_line, function->end.end_line), unit};
        g_array_append_val(file->bodies, body);
    }
}

static const File *file_at(Sight *sight, const char *path) {
    File *file = g_hash_table_lookup(sight->files, path);
    if (file) return file;
    const char *failure;
    file = ARENA_NEW(sight->arena, File);
    file->path = arena_strdup(sight->arena, path);
    file->text = source_text_or_unsaved(sight->unsaved, path, &failure);
    file->tokens = tokens_of(file->text);
    file->bodies = g_array_new(false, false, sizeof(Body));
    for (guint i = 0; i < sight->units->len; i++) add_bodies(sight, file, sight->units->pdata[i]);
    g_hash_table_insert(sight->files, (char *)file->path, file);
    return file;
}

Sight *sight_new(const GPtrArray *units, const GArray *gaps, const GArray *not_followed,
                 const EmbeddedFile *unsaved) {
    Arena *arena = arena_new();
    Sight *sight = ARENA_NEW(arena, Sight);
    *sight = (Sight){.arena = arena,
                     .units = units,
                     .unsaved = unsaved,
                     .sources = sources_with(unsaved),
                     .gaps = gaps,
                     .not_followed = not_followed,
                     .read = g_hash_table_new(g_str_hash, g_str_equal),
                     .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file)};
    for (guint i = 0; i < units->len; i++) {
        const IrUnit *unit = units->pdata[i];
        for (IrId k = 0; k < unit->file_count; k++) g_hash_table_add(sight->read, (char *)unit->files[k]);
        for (uint32_t k = 0; k < unit->inclusion_count; k++)
            g_hash_table_add(sight->read, (char *)unit->inclusions[k].path);
    }
    for (guint i = 0; i < gaps->len; i++)
        sight->has_failure |= g_array_index(gaps, Gap, i).kind == GAP_FILE_FAILED;
    return sight;
}

void sight_free(Sight *sight) {
    if (!sight) return;
    g_hash_table_unref(sight->read);
    g_hash_table_unref(sight->files);
    sources_free(sight->sources);
    arena_free(sight->arena);
}

Sources *sight_sources(const Sight *sight) { return sight->sources; }

bool sight_has_read(Sight *sight, const char *path) { return g_hash_table_contains(sight->read, path); }

// ---- Functions

// The last name outside brackets: `grow` of `Pool<T>::grow`, `x` of `l->x[i]`, and `operator` of any
// operator.
static Word last_name(const char *text) {
    Lexer lexer = lexer_start(text, strlen(text));
    Word name = {0};
    int depth = 0;
    for (Word word = lexer_next(&lexer); word.kind != WORD_END; word = lexer_next(&lexer)) {
        if (word_is(word, "operator")) return word;
        if (word.kind == WORD_NAME && !depth) name = word;
        depth += (*word.start == '[' || *word.start == '<') - (depth && strchr("]>", *word.start));
    }
    return name;
}

static const Body *body_named(const File *file, const char *function) {
    for (guint i = 0; i < file->bodies->len; i++)
        if (g_str_equal(g_array_index(file->bodies, Body, i).name, function))
            return &g_array_index(file->bodies, Body, i);
    return NULL;
}

static bool is_in_a_body(const File *file, uint32_t line) {
    for (guint i = 0; i < file->bodies->len; i++) {
        const Body *body = &g_array_index(file->bodies, Body, i);
        if (line >= body->first && line <= body->last) return true;
    }
    return false;
}

// After a function's name, whether a body comes before the end of a declaration, a statement or a condition.
static bool starts_definition(const Token *name) {
    const Token *token = name + 1;
    if (!word_is(name->word, "operator") && !word_is_listed(token->word, "( <")) return false;
    for (int depth = 0; token->word.kind != WORD_END && depth >= 0; token++) {
        if (!depth && word_is_listed(token->word, "{ ;")) return word_is(token->word, "{");
        depth += word_is(token->word, "(") - word_is(token->word, ")");
    }
    return false;
}

static bool has_uncompiled_definition(const File *file, const char *function) {
    Word name = last_name(function);
    for (const Token *token = (const Token *)file->tokens->data; token->word.kind != WORD_END; token++)
        if (words_equal(token->word, name) && starts_definition(token) && !is_in_a_body(file, token->line))
            return true;
    return false;
}

bool sight_finds(Sight *sight, const char *path, const char *function) {
    const File *file = file_at(sight, path);
    return body_named(file, function) || has_uncompiled_definition(file, function);
}

// ---- What was left out

// With no body, anywhere in the file.
static bool is_within(Location where, const File *file, const Body *body) {
    return g_strcmp0(where.path, file->path) == 0 &&
           (!body || (where.line >= body->first && where.line <= body->last));
}

// Skipped branches have gaps too, but those are judged by what they name.
static bool has_gap(const Sight *sight, const File *file, const Body *body) {
    for (guint i = 0; i < sight->gaps->len; i++) {
        const Gap *gap = &g_array_index(sight->gaps, Gap, i);
        if (gap->kind != GAP_SKIPPED_CODE &&
            is_within(gap->where, file, gap->kind == GAP_MISSING_HEADER ? NULL : body))
            return true;
    }
    return false;
}

static bool is_named_in(const File *file, Location lines, Word name) {
    for (const Token *token = (const Token *)file->tokens->data; token->word.kind != WORD_END; token++)
        if (token->line >= lines.line && token->line <= lines.end_line && words_equal(token->word, name))
            return true;
    return false;
}

static bool skips_name(const File *file, const Body *body, Word name) {
    for (uint32_t i = 0; i < body->unit->skipped_count; i++) {
        Location lines = body->unit->skipped[i];
        if (is_within(lines, file, body) && is_named_in(file, lines, name)) return true;
    }
    return false;
}

static bool has_name(const char *text, Word name) {
    Lexer lexer = lexer_start(text, strlen(text));
    Word word = lexer_next(&lexer);
    while (word.kind != WORD_END && !words_equal(word, name)) word = lexer_next(&lexer);
    return word.kind != WORD_END;
}

// Either may be the object that holds the other, as `net` holds `net.workspace`.
static bool gave_up_on(const Sight *sight, const File *file, const Body *body, const char *buffer) {
    for (guint i = 0; i < sight->not_followed->len; i++) {
        const NotFollowed *entry = &g_array_index(sight->not_followed, NotFollowed, i);
        if (entry->buffer && is_within(entry->where, file, body) &&
            (has_name(entry->buffer, last_name(buffer)) || has_name(buffer, last_name(entry->buffer))))
            return true;
    }
    return false;
}

// A file that failed may hold the other half of any finding.
bool sight_may_miss(Sight *sight, const char *path, const char *function, const char *buffer) {
    const File *file = file_at(sight, path);
    const Body *body = body_named(file, function);
    if (sight->has_failure || has_gap(sight, file, body)) return true;
    if (!body) return has_uncompiled_definition(file, function);
    return skips_name(file, body, last_name(buffer)) || gave_up_on(sight, file, body, buffer);
}
