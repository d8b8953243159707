// Splits C and C++ text into tokens, well enough to read directives and to see how a name is used.
#include "frontend/tokens.h"

#include <glib.h>
#include <string.h>

Lexer lexer_start(const char *text, size_t length) {
    size_t byte_order_mark = length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (Lexer){text + byte_order_mark, text + length, true};
}

// Every file of a project is read twice in every run, so the commonest words take the shortest way.
enum { LETTER = 1, DIGIT = 2, BLANK = 4, LONE_MARK = 8 };

// clang-format off
static const unsigned char classes[256] = {
    ['a' ... 'z'] = LETTER, ['A' ... 'Z'] = LETTER, ['_'] = LETTER, ['$'] = LETTER, [128 ... 255] = LETTER,
    ['0' ... '9'] = DIGIT, [' '] = BLANK, ['\t' ... '\n'] = BLANK, ['\f' ... '\r'] = BLANK,
    ['(' ... ')'] = LONE_MARK, ['['] = LONE_MARK, [']'] = LONE_MARK, ['{'] = LONE_MARK, ['}'] = LONE_MARK,
    [','] = LONE_MARK, [';'] = LONE_MARK, ['.'] = LONE_MARK};
// clang-format on

static unsigned class_of(char c) { return classes[(unsigned char)c]; }
static bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_name_character(char c) { return class_of(c) & (LETTER | DIGIT); }

const char *logical_line_end(const char *at, const char *end) {
    for (; at < end && !is_line_end(*at); at++) {
        if (*at != '\\' || at + 1 == end || !is_line_end(at[1])) continue;
        at += end - at > 2 && at[1] == '\r' && at[2] == '\n' ? 2 : 1;
    }
    return at;
}

static bool looking_at(const Lexer *lexer, const char *text) {
    size_t length = strlen(text);
    return (size_t)(lexer->end - lexer->at) >= length && memcmp(lexer->at, text, length) == 0;
}

// Steps over a backslash and what it escapes.
static void skip_escape(Lexer *lexer) {
    lexer->at += looking_at(lexer, "\\\r\n") ? 3 : MIN(2, lexer->end - lexer->at);
}

static void skip_past(Lexer *lexer, const char *text, size_t length) {
    const char *found = memmem(lexer->at, (size_t)(lexer->end - lexer->at), text, length);
    lexer->at = found ? found + length : lexer->end;
}

// Stops at `last`, which it takes, or at the end of the line.
static void skip_line_until(Lexer *lexer, char last) {
    while (lexer->at < lexer->end && !is_line_end(*lexer->at)) {
        if (*lexer->at == '\\')
            skip_escape(lexer);
        else if (*lexer->at++ == last)
            return;
    }
}

static void skip_space(Lexer *lexer) {
    while (lexer->at < lexer->end) {
        char c = *lexer->at;
        if (g_ascii_isspace(c)) {
            lexer->is_at_line_start |= is_line_end(c);
            lexer->at++;
        } else if (c == '\\') {
            skip_escape(lexer);
        } else if (c == '/' && looking_at(lexer, "//")) {
            lexer->at = logical_line_end(lexer->at, lexer->end);
        } else if (c == '/' && looking_at(lexer, "/*")) {
            lexer->at += 2;
            skip_past(lexer, "*/", 2);
        } else {
            return;
        }
    }
}

// Starts at the quote of R"tag(...)tag".
static void skip_raw_string(Lexer *lexer) {
    char closing[20] = ")";
    size_t length = 1;
    for (lexer->at++; lexer->at < lexer->end && *lexer->at != '(' && length < sizeof closing - 1; lexer->at++)
        closing[length++] = *lexer->at;
    closing[length++] = '"';
    skip_past(lexer, closing, length);
}

static WordKind read_name(Lexer *lexer) {
    const char *start = lexer->at;
    while (lexer->at < lexer->end && is_name_character(*lexer->at)) lexer->at++;
    if (lexer->at != start + 1 || *start != 'R' || !looking_at(lexer, "\"")) return WORD_NAME;
    skip_raw_string(lexer);
    return WORD_LITERAL;
}

static WordKind read_number(Lexer *lexer) {
    while (lexer->at < lexer->end &&
           (is_name_character(*lexer->at) || *lexer->at == '.' || *lexer->at == '\''))
        lexer->at++;
    return WORD_NUMBER;
}

// `>>` is two words, since it may close two templates. `<<<` opens a launch.
static WordKind read_punctuation(Lexer *lexer) {
    char first = *lexer->at++, second = lexer->at < lexer->end ? *lexer->at : ' ';
    if (second != first && second != '=' && second != '>') return WORD_PUNCTUATION;
    if (first == '<' && (looking_at(lexer, "<<") || looking_at(lexer, "<=")))
        lexer->at += 2;
    else if ((second == first && strchr(":&|+-<#", first)) || (first == '-' && second == '>') ||
             (second == '=' && strchr("=!<>+-*/%|&^", first)))
        lexer->at++;
    return WORD_PUNCTUATION;
}

static WordKind read_word(Lexer *lexer) {
    char c = *lexer->at;
    if (g_ascii_isdigit(c)) return read_number(lexer);
    if (is_name_character(c)) return read_name(lexer);
    if (c != '"' && c != '\'') return read_punctuation(lexer);
    lexer->at++;
    skip_line_until(lexer, c);
    return WORD_LITERAL;
}

G_GNUC_NO_INLINE static Word read_any_word(Lexer *lexer) {
    skip_space(lexer);
    if (lexer->at >= lexer->end) return (Word){WORD_END, true, lexer->end, 0};
    Word word = {.starts_line = lexer->is_at_line_start, .start = lexer->at};
    word.kind = read_word(lexer);
    word.length = (size_t)(lexer->at - word.start);
    lexer->is_at_line_start = false;
    return word;
}

Word lexer_next(Lexer *lexer) {
    const char *at = lexer->at, *end = lexer->end;
    bool starts_line = lexer->is_at_line_start;
    for (; at < end && class_of(*at) == BLANK; at++) starts_line |= is_line_end(*at);
    unsigned class = at < end ? class_of(*at) : 0;
    if (class != LONE_MARK && (class != LETTER || *at == 'R')) {
        *lexer = (Lexer){at, end, starts_line};
        return read_any_word(lexer);
    }
    const char *start = at++;
    while (class == LETTER && at < end && is_name_character(*at)) at++;
    *lexer = (Lexer){at, end, false};
    return (Word){class == LETTER ? WORD_NAME : WORD_PUNCTUATION, starts_line, start, (size_t)(at - start)};
}

// Takes the first item off a list; its length is 0 at the end.
static Word next_item(const char **list) {
    Word item = {.start = *list, .length = strcspn(*list, " ")};
    *list += item.length + ((*list)[item.length] == ' ');
    return item;
}

// This is asked of every word in a file, so it goes straight to the items that start with the same letter.
bool word_is_listed(Word word, const char *list) {
    if (!word.length || !*word.start || *word.start == ' ') return false;
    for (const char *item = strchr(list, *word.start); item; item = strchr(item + 1, *word.start)) {
        if (item != list && item[-1] != ' ') continue;
        size_t same = 1;
        while (same < word.length && item[same] > ' ' && item[same] == word.start[same]) same++;
        if (same == word.length && (!item[same] || item[same] == ' ')) return true;
    }
    return false;
}

bool is_listed(const char *text, const char *list) {
    return word_is_listed((Word){.start = text, .length = strlen(text)}, list);
}

bool has_listed_prefix(const char *text, const char *list) {
    for (const char *item = *text ? strchr(list, *text) : NULL; item; item = strchr(item + 1, *text))
        if (*item != ' ' && (item == list || item[-1] == ' ') && strncmp(text, item, strcspn(item, " ")) == 0)
            return true;
    return false;
}

bool has_listed_part(const char *text, const char *list) {
    for (Word item = next_item(&list); item.length; item = next_item(&list))
        if (memmem(text, strlen(text), item.start, item.length)) return true;
    return false;
}

unsigned word_hash(const void *word) {
    const Word *it = word;
    unsigned hash = 0;
    for (size_t i = 0; i < it->length; i++) hash = (hash * 33) + (unsigned char)it->start[i];
    return hash;
}

int words_match(const void *a, const void *b) { return words_equal(*(const Word *)a, *(const Word *)b); }

char *word_text(Word word) { return g_strndup(word.start, word.length); }
