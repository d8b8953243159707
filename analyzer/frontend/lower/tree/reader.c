// Takes the lexer's words, less the directives and the skipped branches. It expands no macro.
#include "frontend/lower/tree/reader.h"

#include <glib.h>
#include <string.h>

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
    return (uint32_t)(logical_line_end(reader->text + from, reader->text + reader->end) - reader->text);
}

// The lowering reads operators and launches, so for it `>>`, `>>=` and `>>>` are one token.
static uint32_t joined_length(const Reader *reader, Word word) {
    uint32_t left = reader->end - reader->at;
    if (left < 2 || word.start[0] != '>' || word.start[1] != '>') return (uint32_t)word.length;
    return left > 2 && (word.start[2] == '>' || word.start[2] == '=') ? 3 : 2;
}

Token reader_next(Reader *reader) {
    while (reader->at < reader->end) {
        Word word = lexer_next(&(Lexer){reader->text + reader->at, reader->text + reader->end, false});
        uint32_t begin = reader->at = (uint32_t)(word.start - reader->text);
        if (word.kind == WORD_END) break;
        if (word.start[0] != '#' || reader->is_macro_body) {
            reader->at += joined_length(reader, word);
            return (Token){word.kind, word.start, begin, reader->at};
        }
        reader->at = directive_end(reader);
    }
    return (Token){WORD_END, "", reader->end, reader->end};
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
        if (token.kind == WORD_END) return;
        depth += token_opens(token);
        depth -= token_closes(token);
    }
}

bool reader_skip_past(Reader *reader, const char *text) {
    for (Token token = reader_next(reader); token.kind != WORD_END; token = reader_next(reader)) {
        if (token_is(token, text)) return true;
        if (token_opens(token)) reader_skip_group(reader);
        if (!token_closes(token)) continue;
        reader->at = token.begin;
        break;
    }
    return false;
}

static Word word_of(Token token) { return (Word){.start = token.text, .length = token.end - token.begin}; }

bool token_is(Token token, const char *text) { return word_is(word_of(token), text); }

bool token_is_any(Token token, const char *words) { return word_is_listed(word_of(token), words); }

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
