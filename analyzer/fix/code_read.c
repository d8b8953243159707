// Reads a file into tokens, with every branch of its `#if`s, and notes its macros and includes.
#include "fix/code.h"

#include "project/inputs.h"

typedef struct {
    Arena *arena;
    Code *code;
    GArray *tokens;
    GArray *open; // the indices of the brackets and braces not yet closed
    GPtrArray
        *open_at_if; // for each `#if` not yet ended, a copy of `open`, from which all its branches start
    const Condition *condition;
    Word guard; // the macro of a test that it is not defined, if that was the last thing read
} Reader;

// A directive's words: `#`, its name, and the rest.
typedef struct {
    const Word *words;
    size_t count;
} Directive;

static const char *text_of(const Reader *reader, Word first, Word last) {
    return arena_printf(reader->arena, "%.*s", (int)(last.start + last.length - first.start), first.start);
}

static const Formula *test_of(const Reader *reader, Directive directive) {
    Word name = directive.words[1];
    if (word_is(name, "else")) return NULL;
    if (word_is_listed(name, "if elif") || directive.count < 3)
        return formula_parse(reader->arena, directive.words + 2, directive.count - 2);
    const Formula *defined = formula_defined(reader->arena, directive.words[2]);
    return word_is_listed(name, "ifdef elifdef") ? defined : formula_not(reader->arena, defined);
}

// `previous` is the branch before this one, or NULL.
static void enter_branch(Reader *reader, Directive directive, const Condition *previous) {
    Arena *arena = reader->arena;
    const Formula *own = test_of(reader, directive), *rest = previous ? previous->rest : NULL;
    Condition branch = {.directive =
                            text_of(reader, directive.words[0], directive.words[directive.count - 1]),
                        .test = formula_and(arena, rest, own),
                        .rest = formula_and(arena, rest, formula_not(arena, own)),
                        .is_else = previous != NULL,
                        .outer = previous ? previous->outer : reader->condition};
    branch.builds = formula_and(arena, condition_builds(branch.outer), branch.test);
    reader->condition = arena_copy(arena, &branch, sizeof branch);
    if (!previous) g_ptr_array_add(reader->open_at_if, g_array_copy(reader->open));
    const GArray *open = reader->open_at_if->pdata[reader->open_at_if->len - 1];
    g_array_append_vals(g_array_set_size(reader->open, 0), open->data, open->len);
}

static void take_for_include_guard(Reader *reader) {
    Condition guard = *reader->condition;
    guard.test = NULL;
    guard.builds = condition_builds(guard.outer);
    reader->condition = arena_copy(reader->arena, &guard, sizeof guard);
}

// The macro of `#ifndef X` or `#if !defined(X)`; else a word of length 0.
static Word guard_of(Directive directive) {
    const Word *words = directive.words;
    if (word_is(words[1], "ifndef") && directive.count > 2) return words[2];
    bool is_negated = word_is(words[1], "if") && (directive.count == 5 || directive.count == 7) &&
                      word_is(words[2], "!") && word_is(words[3], "defined");
    return is_negated ? words[directive.count == 5 ? 4 : 5] : (Word){0};
}

static void add_macro(Reader *reader, Directive directive) {
    Word name = directive.words[2];
    if (reader->guard.length && words_equal(name, reader->guard)) take_for_include_guard(reader);
    size_t count = directive.count - 3, head = 0;
    const Word *words = arena_copy(reader->arena, directive.words + 3, count * sizeof(Word));
    bool takes_arguments = count && name.start[name.length] == '(';
    while (takes_arguments && head < count && !(head && word_is(words[head - 1], ")"))) head++;
    Macro macro = {reader->code,
                   name,
                   takes_arguments,
                   words,
                   count ? words + head : words,
                   head,
                   count - head,
                   reader->condition,
                   reader->code->macros};
    reader->code->macros = arena_copy(reader->arena, &macro, sizeof macro);
}

static void add_include(Reader *reader, Directive directive) {
    const char *text = text_of(reader, directive.words[2], directive.words[directive.count - 1]);
    Include include = {arena_printf(reader->arena, "%.*s", (int)strcspn(text + 1, "\">"), text + 1),
                       reader->condition, reader->code->includes};
    reader->code->includes = arena_copy(reader->arena, &include, sizeof include);
}

static void apply_directive(Reader *reader, Directive directive) {
    Word name = directive.words[1];
    if (word_is(name, "define") && directive.count > 2) add_macro(reader, directive);
    if (word_is(name, "include") && directive.count > 2) add_include(reader, directive);
    if (word_is_listed(name, "if ifdef ifndef")) enter_branch(reader, directive, NULL);
    if (word_is_listed(name, "else elif elifdef elifndef") && reader->condition)
        enter_branch(reader, directive, reader->condition);
    if (word_is(name, "endif") && reader->condition) {
        reader->condition = reader->condition->outer;
        g_ptr_array_remove_index(reader->open_at_if, reader->open_at_if->len - 1);
    }
    reader->guard = guard_of(directive);
}

// Returns the word after the directive.
static Word read_directive(Reader *reader, Lexer *lexer, Word hash) {
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(Word));
    Word next = hash;
    do {
        g_array_append_val(words, next);
        next = lexer_next(lexer);
    } while (!next.starts_line);
    if (words->len > 1) apply_directive(reader, (Directive){&g_array_index(words, Word, 0), words->len});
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
    reader->guard = (Word){0};
}

static void read_tokens(Arena *arena, Code *code) {
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(Token));
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GPtrArray) open_at_if = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Reader reader = {arena, code, tokens, open, open_at_if, NULL, {0}};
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

const Code *code_read(Arena *arena, const EmbeddedFile *unsaved, const char *path) {
    const char *failure;
    g_autoptr(GBytes) bytes = source_text_or_unsaved(unsaved, path, &failure);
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
