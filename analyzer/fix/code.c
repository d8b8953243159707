// The text is not preprocessed, so macros can mislead all of this. A wrong guess only costs a fix, since each
// is parsed and analysed before it is offered.
#include "fix/code.h"

#include "project/inputs.h"
#include "report/identity.h"

#include <string.h>

typedef struct {
    Arena *arena;
    GArray *tokens;
    GArray *open; // the indices of the brackets and braces not yet closed
    const Condition *condition;
    const char *guard; // the macro of an `#ifndef`, if that was the last thing read
} Reader;

static Condition *new_condition(Reader *reader, const char *directive, const char *before,
                                const Condition *outer) {
    g_autofree char *packed = without_spaces(directive);
    Condition *condition = ARENA_NEW(reader->arena, Condition);
    *condition =
        (Condition){directive, arena_printf(reader->arena, "%s%s", before, packed), *before != '\0', outer};
    return condition;
}

static void apply_directive(Reader *reader, Word name, Word subject, const char *directive) {
    const Condition *inner = reader->condition;
    // An include guard holds for all that matters, which an empty key says.
    if (word_is(name, "define") && inner && reader->guard && word_is(subject, reader->guard))
        reader->condition = new_condition(reader, "", "", inner->outer);
    else if (word_is_listed(name, "if ifdef ifndef"))
        reader->condition = new_condition(reader, directive, "", inner);
    else if (word_is_listed(name, "else elif elifdef elifndef") && inner)
        reader->condition = new_condition(reader, directive, inner->key, inner->outer);
    else if (word_is(name, "endif") && inner)
        reader->condition = inner->outer;
    reader->guard = word_is(name, "ifndef")
                        ? arena_printf(reader->arena, "%.*s", (int)subject.length, subject.start)
                        : NULL;
}

// Returns the word after the directive.
static Word read_directive(Reader *reader, Lexer *lexer, Word hash) {
    Word words[2] = {hash, hash}, last = hash, next = lexer_next(lexer);
    for (size_t i = 0; !next.starts_line; i++, next = lexer_next(lexer)) {
        if (i < G_N_ELEMENTS(words)) words[i] = next;
        last = next;
    }
    int length = (int)(last.start + last.length - hash.start);
    apply_directive(reader, words[0], words[1], arena_printf(reader->arena, "%.*s", length, hash.start));
    return next;
}

static Token *token_in(const Reader *reader, size_t index) {
    return &g_array_index(reader->tokens, Token, index);
}

static size_t innermost_open(const Reader *reader) {
    return reader->open->len ? g_array_index(reader->open, size_t, reader->open->len - 1) : NO_TOKEN;
}

static void add_token(Reader *reader, Word word) {
    size_t index = reader->tokens->len, opener = innermost_open(reader);
    Token token = {word, NO_TOKEN, NO_TOKEN, false, reader->condition};
    if (opener != NO_TOKEN) {
        token.is_in_brackets = !word_is(token_in(reader, opener)->word, "{");
        token.block = token.is_in_brackets ? token_in(reader, opener)->block : opener;
    }
    if (opener != NO_TOKEN && word_is_listed(word, ") ] }")) {
        token.partner = opener;
        token_in(reader, opener)->partner = index;
        g_array_set_size(reader->open, reader->open->len - 1);
    }
    if (word_is_listed(word, "( [ {")) g_array_append_val(reader->open, index);
    g_array_append_val(reader->tokens, token);
    reader->guard = NULL;
}

static void read_tokens(Arena *arena, Code *code) {
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(Token));
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(size_t));
    Reader reader = {arena, tokens, open, NULL, NULL};
    Lexer lexer = lexer_start(code->text, code->length);
    Word word = lexer_next(&lexer);
    while (word.kind != WORD_END) {
        if (word.starts_line && word_is(word, "#")) {
            word = read_directive(&reader, &lexer, word);
        } else {
            add_token(&reader, word);
            word = lexer_next(&lexer);
        }
    }
    code->token_count = tokens->len;
    add_token(&reader, word);
    code->tokens = arena_copy(arena, tokens->data, tokens->len * sizeof(Token));
}

static void find_lines(Arena *arena, Code *code) {
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(size_t));
    for (size_t at = 0; at <= code->length; at++) {
        int before = at ? code->text[at - 1] : '\n';
        if (before == '\n' || (before == '\r' && code->text[at] != '\n')) g_array_append_val(starts, at);
    }
    code->line_starts = arena_copy(arena, starts->data, starts->len * sizeof(size_t));
    code->line_count = starts->len;
}

static const Code *read_code(Arena *arena, const char *path) {
    const char *failure;
    g_autoptr(GBytes) bytes = source_text(path, &failure);
    size_t length = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &length) : NULL;
    if (!text || memchr(text, '\0', length)) return NULL;
    Code *code = ARENA_NEW(arena, Code);
    *code = (Code){.path = arena_strdup(arena, path),
                   .text = arena_printf(arena, "%.*s", (int)length, text),
                   .length = length};
    read_tokens(arena, code);
    find_lines(arena, code);
    return code;
}

CodeFiles code_files_new(Arena *arena) {
    return (CodeFiles){arena, g_hash_table_new(g_str_hash, g_str_equal)};
}

void code_files_clear(CodeFiles *files) { g_hash_table_unref(files->by_path); }

const Code *code_files_get(CodeFiles *files, const char *path) {
    const Code *code = g_hash_table_lookup(files->by_path, path);
    if (!code && (code = read_code(files->arena, path)))
        g_hash_table_insert(files->by_path, (char *)code->path, (void *)code);
    return code;
}

// ---- Positions

size_t code_offset(const Code *code, uint32_t line, uint32_t column) {
    if (line == 0 || line > code->line_count) return code->length;
    size_t end = line < code->line_count ? code->line_starts[line] : code->length;
    return MIN(code->line_starts[line - 1] + MAX(column, 1) - 1, end);
}

static uint32_t line_of(const Code *code, size_t offset) {
    size_t low = 1, high = code->line_count;
    while (low < high) {
        size_t middle = (low + high + 1) / 2;
        if (code->line_starts[middle - 1] <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    return (uint32_t)low;
}

Location code_location(const Code *code, size_t start, size_t end) {
    uint32_t first = line_of(code, start), last = line_of(code, end);
    return (Location){code->path, first, (uint32_t)(start - code->line_starts[first - 1] + 1), last,
                      (uint32_t)(end - code->line_starts[last - 1] + 1)};
}

size_t code_token_at(const Code *code, Location where) {
    size_t offset = code_offset(code, where.line, where.column), low = 0, high = code->token_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (token_start(code, middle) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < code->token_count && token_start(code, low) == offset ? low : NO_TOKEN;
}

bool token_among(const Code *code, size_t index, const char *list) {
    return index < code->token_count && word_is_listed(code->tokens[index].word, list);
}

size_t token_start(const Code *code, size_t index) {
    return (size_t)(code->tokens[index].word.start - code->text);
}

size_t token_end(const Code *code, size_t index) {
    return token_start(code, index) + code->tokens[index].word.length;
}

// ---- Statements

static bool ends_statement(const Code *code, size_t index) {
    return !code->tokens[index].is_in_brackets && token_among(code, index, "; { }");
}

static size_t after_label(const Code *code, size_t at, size_t limit) {
    if (!token_among(code, at, "case")) return at + 1 < limit && token_among(code, at + 1, ":") ? at + 2 : at;
    size_t colon = at;
    while (colon < limit && !token_among(code, colon, ":")) colon++;
    return colon < limit ? colon + 1 : at;
}

// Where the label or the head that starts at `at` ends; `at` if none that ends before `limit` starts there.
static size_t after_head(const Code *code, size_t at, size_t limit, bool *governs) {
    size_t close = token_among(code, at, "if while for switch") ? code->tokens[at + 1].partner : NO_TOKEN;
    if (close >= limit && !token_among(code, at, "else do")) return after_label(code, at, limit);
    *governs = true;
    return (close < limit ? close : at) + 1;
}

static size_t statement_end(const Code *code, size_t at) {
    for (; at < code->token_count && !token_among(code, at, "}"); at++) {
        if (token_among(code, at, ";")) return at;
        if (token_among(code, at, "( [ {")) at = code->tokens[at].partner;
        if (at == NO_TOKEN) break;
    }
    return NO_TOKEN;
}

bool statement_at(const Code *code, size_t token, Statement *statement) {
    size_t at = token;
    while (at > 0 && !ends_statement(code, at - 1)) at--;
    *statement = (Statement){.first = at};
    for (size_t next; at < token && (next = after_head(code, at, token, &statement->is_governed)) != at;)
        at = next;
    statement->body = at;
    statement->last = token_among(code, at, "if") ? NO_TOKEN : statement_end(code, at);
    return !token_among(code, at, "while for switch");
}
