// A small reader over raw source text, for the questions that libclang's tree cannot answer.
#ifndef GPULINT_FRONTEND_LOWER_TREE_READER_H
#define GPULINT_FRONTEND_LOWER_TREE_READER_H

#include "frontend/tokens.h"

#include <stdint.h>

typedef struct {
    uint32_t begin, end;
} Stretch;

// A Word, with its place as offsets into the file, which is how libclang gives places.
typedef struct {
    WordKind kind;
    const char *text; // not terminated
    uint32_t begin, end;
} Token;

// Passes over comments, directives and the stretches that the preprocessor skipped. Copy it to look ahead.
typedef struct {
    const char *text;
    uint32_t at, end;
    const Stretch *skipped; // in order
    uint32_t skipped_count;
    bool is_macro_body; // `#` is an operator here
} Reader;

enum { MAX_NAME_BYTES = 256 };

typedef struct {
    char text[MAX_NAME_BYTES];
} Name;

Token reader_next(Reader *reader);
Token reader_peek(const Reader *reader);
// Takes the next token if it is `text`.
bool reader_accept(Reader *reader, const char *text);
// Moves past the bracket that closes the one just taken.
void reader_skip_group(Reader *reader);
// Moves past the next `text` outside brackets. Stops before an unmatched closing bracket, and returns false.
bool reader_skip_past(Reader *reader, const char *text);

bool token_is(Token token, const char *text);
// `words` are separated by spaces.
bool token_is_any(Token token, const char *words);
bool token_opens(Token token);
bool token_closes(Token token);
Name token_name(Token token);

#endif
