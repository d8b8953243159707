// The names that a file's functions and macros use, read from the text alone, in every branch of every
// conditional. It stands in for a parse where the preprocessor left the code out.
#ifndef GPULINT_FRONTEND_MENTIONS_H
#define GPULINT_FRONTEND_MENTIONS_H

#include "base/arena.h"
#include "frontend/tokens.h"

#include <glib.h>

// A function or a macro. A constructor and a destructor have their class's name, and a method its own alone.
typedef struct {
    Word name;
    bool is_macro;
    bool returns_number;  // or nothing
    Word returned_static; // a static variable that it returns; no length if there is none
} Definition;

typedef enum {
    MENTION_USE,        // a call, the type of a variable, a name that is stored, or any name in a macro
    MENTION_VALUE,      // any other name that is not just printed; only in a branch that is read closely
    MENTION_JUMP,       // likewise
    MENTION_LAUNCH,     // of a kernel
    MENTION_ANNOTATION, // that says that its owner acquires or releases
} MentionKind;

typedef struct {
    MentionKind kind;
    Word word;
    Word full_name; // of a call, as a model would spell it: `pool::get`, or `Table.get` for `table->get`
    size_t offset;
    const Definition *owner; // NULL outside any
    // Of a call, each with no length if there is none: the last name of what its result is stored in, and of
    // its first argument.
    Word target, argument;
    bool passes_address; // as its first argument
} Mention;

// Says whether to read the branch around a byte closely. Most names are values, and few of those matter.
typedef struct {
    bool (*is_wanted)(size_t offset, const void *context); // NULL for none
    const void *context;
} CloseReading;

// Returns an array of Mention in the order of the text, which they point into. Device code has none.
GArray *mentions_read(Arena *arena, GBytes *text, CloseReading close);

#endif
