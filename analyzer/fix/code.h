// A source file as tokens, with just enough structure to add a statement to it.
#ifndef GPULINT_FIX_CODE_H
#define GPULINT_FIX_CODE_H

#include "base/arena.h"
#include "base/embedded.h"
#include "base/location.h"
#include "fix/formula.h"
#include "frontend/tokens.h"

#include <glib.h>

#define NO_TOKEN SIZE_MAX

// A branch of an `#if` that some code is in.
typedef struct Condition {
    const char *directive; // as written
    const Formula *test;   // picks this branch; NULL for an include guard, which holds for all that matters
    const Formula *rest;   // picks neither this branch nor an earlier one
    const Formula *builds; // `test` and those of the outer conditions
    bool is_else;
    const struct Condition *outer;
} Condition;

static inline const Formula *condition_builds(const Condition *condition) {
    return condition ? condition->builds : NULL;
}

// A `#define`, in any branch.
typedef struct Macro {
    const struct Code *code;
    Word name;
    bool takes_arguments;
    const Word *parameters, *words; // with their punctuation; of its body
    size_t parameter_length, length;
    const Condition *condition;
    const struct Macro *next;
} Macro;

typedef struct Include {
    const char *name;
    const Condition *condition;
    const struct Include *next;
} Include;

typedef struct {
    Word word;
    size_t block;   // the `{` that it is inside, or NO_TOKEN
    size_t partner; // of a bracket or a brace, or NO_TOKEN
    bool is_in_brackets;
    const Condition *condition;
} Token;

typedef struct Code {
    const char *path;
    const char *text; // as it was when first read
    size_t length;
    const Token *tokens; // without the directives, and followed by a WORD_END
    size_t token_count;
    const size_t *line_starts;
    size_t line_count;
    const Macro *macros;
    const Include *includes;
} Code;

// The files read so far.
typedef struct {
    Arena *arena;
    GHashTable *by_path;
    const EmbeddedFile *unsaved; // texts to take in place of the files', or NULL
} CodeFiles;

CodeFiles code_files_new(Arena *arena, const EmbeddedFile *unsaved);
void code_files_clear(CodeFiles *files);
// These return NULL if the file cannot be read as text.
const Code *code_read(Arena *arena, const EmbeddedFile *unsaved, const char *path);
const Code *code_files_get(CodeFiles *files, const char *path);

// A position past the end of its line or file is moved back to that end.
size_t code_offset(const Code *code, uint32_t line, uint32_t column);
Location code_location(const Code *code, size_t start, size_t end);
// The token that starts where a location does, or NO_TOKEN.
size_t code_token_at(const Code *code, Location where);
// The first token that starts there or later; at the end of the file, its WORD_END.
size_t code_token_from(const Code *code, Location where);
// Whether an `#if` or one of its branches starts or ends between two tokens.
bool code_has_branch(const Code *code, size_t first, size_t last);

// Any index may be given: beyond the tokens, nothing matches.
bool token_among(const Code *code, size_t index, const char *list);
size_t token_start(const Code *code, size_t index);
size_t token_end(const Code *code, size_t index);
const Formula *token_builds(const Code *code, size_t index);
bool token_is_in_function(const Code *code, size_t index);

bool macro_has_parameter(const Macro *macro, const char *name);
bool macro_has_word(const Macro *macro, const char *name);

// The simple statement around a token, as indices of tokens.
typedef struct {
    size_t first;     // with any `if (...)`, `else` or loop head that governs it without braces
    size_t body;      // without those; for a token in an `if`'s condition, that `if`
    size_t last;      // its `;`, or NO_TOKEN
    bool is_governed; // a statement put beside it would need braces
} Statement;

// False for a token in the head of a loop or a switch.
bool statement_at(const Code *code, size_t token, Statement *statement);

#endif
