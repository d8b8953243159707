// Splits raw C and C++ text into tokens. It expands no macro and accepts any bytes.
#include "frontend/lower/tree/reader.h"

#include <glib.h>
#include <string.h>

bool is_name_character(char c) { return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80); }

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

uint32_t logical_line_end(const char *text, uint32_t at, uint32_t end) {
    for (; at < end && !is_line_end(text[at]); at++) {
        if (text[at] != '\\' || at + 1 == end || !is_line_end(text[at + 1])) continue;
        at += at + 2 < end && text[at + 1] == '\r' && text[at + 2] == '\n' ? 2 : 1;
    }
    return at;
}

static bool looks_at(const Reader *reader, const char *text) {
    size_t length = strlen(text);
    return reader->end - reader->at >= length && memcmp(reader->text + reader->at, text, length) == 0;
}

static uint32_t directive_end(const Reader *reader) {
    uint32_t low = 0, high = reader->skipped_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (reader->skipped[middle].end <= reader->at)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_skipped = low < reader->skipped_count && reader->skipped[low].begin <= reader->at;
    uint32_t from = is_skipped ? MIN(reader->skipped[low].end, reader->end) : reader->at;
    return logical_line_end(reader->text, from, reader->end);
}

static void skip_blanks(Reader *reader) {
    while (reader->at < reader->end) {
        char c = reader->text[reader->at];
        if (g_ascii_isspace(c) || c == '\\') {
            reader->at++;
        } else if (c == '#' && !reader->is_macro_body) {
            reader->at = directive_end(reader);
        } else if (c == '/' && looks_at(reader, "//")) {
            reader->at = logical_line_end(reader->text, reader->at, reader->end);
        } else if (c == '/' && looks_at(reader, "/*")) {
            const char *close = memmem(reader->text + reader->at + 2, reader->end - reader->at - 2, "*/", 2);
            reader->at = close ? (uint32_t)(close - reader->text) + 2 : reader->end;
        } else {
            return;
        }
    }
}

static void skip_quoted(Reader *reader) {
    char quote = reader->text[reader->at++];
    while (reader->at < reader->end && !is_line_end(reader->text[reader->at])) {
        char c = reader->text[reader->at++];
        if (c == quote) return;
        if (c == '\\' && reader->at < reader->end) reader->at++;
    }
}

static void skip_word(Reader *reader, bool is_number) {
    for (; reader->at < reader->end; reader->at++) {
        char c = reader->text[reader->at];
        if (!is_name_character(c) && !(is_number && (c == '.' || c == '\''))) return;
    }
}

static uint32_t mark_length(const Reader *reader) {
    static const char *const MARKS[] = {"<<<", ">>>", "<<=", ">>=", "->", "::", "++", "--",
                                        "<<",  ">>",  "<=",  ">=",  "==", "!=", "&&", "||",
                                        "+=",  "-=",  "*=",  "/=",  "%=", "&=", "|=", "^="};
    if (strchr("(){}[];,", reader->text[reader->at])) return 1;
    for (size_t i = 0; i < G_N_ELEMENTS(MARKS); i++)
        if (looks_at(reader, MARKS[i])) return (uint32_t)strlen(MARKS[i]);
    return 1;
}

Token reader_next(Reader *reader) {
    skip_blanks(reader);
    if (reader->at >= reader->end) return (Token){TOKEN_END, "", reader->end, reader->end};
    Token token = {TOKEN_MARK, reader->text + reader->at, reader->at, 0};
    char c = token.text[0];
    if (is_name_character(c)) {
        token.kind = g_ascii_isdigit(c) ? TOKEN_NUMBER : TOKEN_NAME;
        skip_word(reader, token.kind == TOKEN_NUMBER);
    } else if (c == '"' || c == '\'') {
        token.kind = TOKEN_QUOTED;
        skip_quoted(reader);
    } else {
        reader->at += mark_length(reader);
    }
    token.end = reader->at;
    return token;
}

Token reader_peek(const Reader *reader) {
    Reader ahead = *reader;
    return reader_next(&ahead);
}

bool reader_accept(Reader *reader, const char *text) {
    Token token = reader_peek(reader);
    if (!token_is(token, text)) return false;
    reader->at = token.end;
    return true;
}

void reader_skip_group(Reader *reader) {
    for (uint32_t depth = 1; depth > 0;) {
        Token token = reader_next(reader);
        if (token.kind == TOKEN_END) return;
        depth += token_opens(token);
        depth -= token_closes(token);
    }
}

bool reader_skip_past(Reader *reader, const char *text) {
    for (Token token = reader_next(reader); token.kind != TOKEN_END; token = reader_next(reader)) {
        if (token_is(token, text)) return true;
        if (token_opens(token)) reader_skip_group(reader);
        if (!token_closes(token)) continue;
        reader->at = token.begin;
        break;
    }
    return false;
}

bool token_is(Token token, const char *text) {
    size_t length = token.end - token.begin;
    return strlen(text) == length && memcmp(token.text, text, length) == 0;
}

bool token_is_any(Token token, const char *words) {
    while (*words) {
        size_t length = strcspn(words, " ");
        if (length == token.end - token.begin && memcmp(token.text, words, length) == 0) return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

bool token_opens(Token token) { return token.text[0] == '(' || token.text[0] == '[' || token.text[0] == '{'; }

bool token_closes(Token token) {
    return token.text[0] == ')' || token.text[0] == ']' || token.text[0] == '}';
}

Name token_name(Token token) {
    Name name;
    size_t length = MIN(token.end - token.begin, sizeof name.text - 1);
    memcpy(name.text, token.text, length);
    name.text[length] = '\0';
    return name;
}
