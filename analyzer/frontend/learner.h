// What the readers of errors share: the tokens around an error, and the guesses so far.
#ifndef GPULINT_FRONTEND_LEARNER_H
#define GPULINT_FRONTEND_LEARNER_H

#include "frontend/errors.h"
#include "frontend/guesses.h"
#include "frontend/tokens.h"

// How far from a name its declaration, its uses or the end of its brackets are looked for.
enum { SEARCHED_WORDS = 1500 };

// A place among the tokens of a file.
typedef struct {
    const GArray *words;
    long at;
} Cursor;

typedef struct {
    Guesses *guesses;
    CXTranslationUnit tu;
    GHashTable *files; // from a file's text to an array of its Word
    const ParseError *error;
    bool has_news;
} Learner;

const GArray *words_of(Learner *learner, const char *text, size_t length);
// The first token at or after the error: where it is spelled, or else where its macro is used.
Cursor cursor_at_error(Learner *learner, bool as_spelled);
Word peek(Cursor cursor, long distance);
bool sees(Cursor cursor, long distance, const char *list);
bool sees_name(Cursor cursor, long distance);
// The distance to the first token after this one that is no `*`, `&` or `const`.
long past_stars(Cursor use);
bool is_upper_case(Word word);

// NULL for a name with no guess, and for NULL.
Guess *known_guess(const Learner *learner, const char *name);
// Raises the name's guess to at least `kind`. Returns NULL if there are too many guesses.
Guess *suggest(Learner *learner, const char *name, GuessKind kind);

#endif
