// Reads the tokens around a parser's error, and keeps what they suggest.
#include "frontend/learner.h"

enum { MAX_GUESSES = 4000 };

Word peek(Cursor cursor, long distance) {
    long at = cursor.at + distance;
    return cursor.words && at >= 0 && at < cursor.words->len ? g_array_index(cursor.words, Word, at)
                                                             : (Word){.start = ""};
}

bool sees(Cursor cursor, long distance, const char *list) {
    return word_is_listed(peek(cursor, distance), list);
}
bool sees_name(Cursor cursor, long distance) { return peek(cursor, distance).kind == WORD_NAME; }

const GArray *words_of(Learner *learner, const char *text, size_t length) {
    GArray *words = g_hash_table_lookup(learner->files, text);
    if (words) return words;
    words = g_array_new(false, false, sizeof(Word));
    Lexer lexer = lexer_start(text, length);
    for (Word word = lexer_next(&lexer); word.kind != WORD_END; word = lexer_next(&lexer))
        g_array_append_val(words, word);
    g_hash_table_insert(learner->files, (char *)text, words);
    return words;
}

Cursor cursor_at_error(Learner *learner, bool as_spelled) {
    CXFile file;
    unsigned offset;
    (as_spelled ? clang_getSpellingLocation : clang_getFileLocation)(learner->error->location, &file, NULL,
                                                                     NULL, &offset);
    size_t length;
    const char *text = file ? clang_getFileContents(learner->tu, file, &length) : NULL;
    if (!text) return (Cursor){0};
    Cursor cursor = {words_of(learner, text, length), 0};
    for (long end = cursor.words->len; cursor.at < end;) {
        long middle = (cursor.at + end) / 2;
        if (g_array_index(cursor.words, Word, middle).start < text + offset)
            cursor.at = middle + 1;
        else
            end = middle;
    }
    return cursor;
}

bool is_upper_case(Word word) {
    for (size_t i = 0; i < word.length; i++)
        if (g_ascii_islower(word.start[i])) return false;
    return word.kind == WORD_NAME && word.length > 2;
}

long past_stars(Cursor use) {
    long distance = 1;
    while (sees(use, distance, "* & const")) distance++;
    return distance;
}

Guess *known_guess(const Learner *learner, const char *name) {
    return name ? g_hash_table_lookup(learner->guesses->by_name, name) : NULL;
}

Guess *suggest(Learner *learner, const char *name, GuessKind kind) {
    Guesses *guesses = learner->guesses;
    Guess *guess = g_hash_table_lookup(guesses->by_name, name);
    if (!guess && (guesses->list->len == MAX_GUESSES || !*name)) return NULL;
    learner->has_news |=
        (!guess && (kind != GUESS_VARIABLE || guesses->is_cxx)) || (guess && kind > guess->kind);
    if (!guess) {
        guess = ARENA_NEW(guesses->arena, Guess);
        *guess = (Guess){.name = arena_strdup(guesses->arena, name),
                         .where = location_at(guesses->arena, learner->error->location)};
        g_ptr_array_add(guesses->list, guess);
        g_hash_table_insert(guesses->by_name, (char *)guess->name, guess);
    }
    guess->kind = MAX(guess->kind, kind);
    return guess;
}
