// The lexer for text that libclang has not parsed, or could not. It accepts any bytes.
#ifndef GPULINT_FRONTEND_TOKENS_H
#define GPULINT_FRONTEND_TOKENS_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef enum { WORD_END, WORD_NAME, WORD_NUMBER, WORD_LITERAL, WORD_PUNCTUATION } WordKind;

// One token. It points into the text.
typedef struct {
    WordKind kind;
    bool starts_line; // also true of WORD_END
    const char *start;
    size_t length;
} Word;

typedef struct {
    const char *at, *end;
    bool is_at_line_start;
} Lexer;

Lexer lexer_start(const char *text, size_t length);
// Skips comments and spliced line ends.
Word lexer_next(Lexer *lexer);

// Inline, since it is asked of every token several times, and mostly with a constant.
static inline bool word_is(Word word, const char *text) {
    return word.length && word.length == strlen(text) && memcmp(word.start, text, word.length) == 0;
}

static inline bool words_equal(Word a, Word b) {
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

// For a GHashTable whose keys point to words.
unsigned word_hash(const void *word);
int words_match(const void *a, const void *b);

bool is_name_character(char c);
// Where the line at `at` ends, counting lines that a backslash joins as one.
const char *logical_line_end(const char *at, const char *end);

// Whether a line ends with the byte at `at`: LF, or a CR that no LF follows.
static inline bool is_line_break(const char *at, const char *end) {
    return *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
}

// Lists are separated by single spaces.
bool word_is_listed(Word word, const char *list);
bool is_listed(const char *text, const char *list);
bool has_listed_prefix(const char *text, const char *list);
bool has_listed_part(const char *text, const char *list);
// Free with g_free.
char *word_text(Word word);

#endif
