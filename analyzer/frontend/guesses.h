// What the parser's errors suggest about the names that a missing header would have declared.
#ifndef GPULINT_FRONTEND_GUESSES_H
#define GPULINT_FRONTEND_GUESSES_H

#include "base/arena.h"
#include "base/location.h"

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>
#include <string.h>

// Appended to a function's name, this names its result's type, so that errors about the result point back.
#define RESULT_SUFFIX "__result"
// Appended to a handle's type, this names the struct that it points to.
#define OBJECT_SUFFIX "__object"

// Where the uses of a name disagree, the later kind wins.
typedef enum {
    GUESS_PASSED_CONSTANT, // only ever an argument or an initial value, so of any type
    GUESS_CONSTANT,
    GUESS_VARIABLE, // gets no stand-in in C: as a global it would tie unrelated functions together
    GUESS_STRING,
    GUESS_FUNCTION,
    GUESS_POINTER_FUNCTION,
    GUESS_OBJECT_FUNCTION,
    GUESS_SCOPE, // only ever before `::`, so a namespace will do
    GUESS_INTEGER_TYPE,
    GUESS_ENUM,
    GUESS_STRUCT,
    GUESS_HANDLE, // a pointer to a struct
    GUESS_CLASS,  // whose objects allow anything; see headers/stand_in_objects.h
    GUESS_BASE,   // of a class of the project's, which must not inherit all that
    GUESS_NAMESPACE,
    GUESS_ATTRIBUTE,
    GUESS_ATTRIBUTE_WITH_ARGUMENTS,
    GUESS_HEADING,      // a macro before the body of a function: `TEST_CASE("name") { ... }`
    GUESS_SCOPE_GUARD,  // a macro before the body of a lambda: `ON_EXIT { ... };`
    GUESS_MORE_MEMBERS, // of a bundled struct that leaves room for them
    GUESS_HEADER,       // the name is that of a library header, which older versions of the others included
    GUESS_DECLARED,     // by the file after all
} GuessKind;

typedef enum { MEMBER_VALUE, MEMBER_ARRAY, MEMBER_FUNCTION } MemberKind;

typedef struct GuessedMember {
    const char *name;
    MemberKind kind;
    struct GuessedMember *next;
} GuessedMember;

typedef struct Guess {
    const char *name; // with its scope: `vendor::Image`
    GuessKind kind;
    struct Guess *scope, *first_inner, *next_inner;
    struct Guess *target;       // of the `a` in `namespace a = b`
    const char *template_kinds; // of a template: for each argument, `t` for a type or `n` for a number
    bool is_alias;              // of the guess with the same name and no scope
    bool is_tag;                // of a struct that is only ever written `struct name`
    GuessedMember *members;
    Location where; // of its first use
} Guess;

typedef struct {
    Arena *arena;
    GPtrArray *list; // of Guess, in the order met
    GHashTable *by_name;
    bool is_cxx;
    // In C++, every name that follows `.` or `->` in the project's files, to whether it is used as a
    // template. NULL until an object needs them.
    GTree *member_names;
} Guesses;

// The name without its scope.
static inline const char *guess_short_name(const Guess *guess) {
    return guess->scope ? guess->name + strlen(guess->scope->name) + strlen("::") : guess->name;
}

static inline bool guess_is_namespace(const Guess *guess) {
    return guess->kind == GUESS_SCOPE || guess->kind == GUESS_NAMESPACE;
}

Guesses guesses_new(bool is_cxx);
void guesses_clear(Guesses *guesses);

// Takes an array of ParseError. Returns whether any guess changed.
bool guesses_learn(Guesses *guesses, CXTranslationUnit tu, const GArray *errors);

#endif
