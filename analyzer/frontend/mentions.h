// The names that a file's functions and macros use, read from the text alone, in every branch of every
// conditional. It stands in for a parse where the preprocessor left the code out.
#ifndef GPULINT_FRONTEND_MENTIONS_H
#define GPULINT_FRONTEND_MENTIONS_H

#include "base/arena.h"
#include "frontend/tokens.h"

#include <glib.h>
#include <stdint.h>

// A function or a macro. A constructor and a destructor have their class's name, and a method its own alone.
typedef struct {
    Word name;
    bool is_macro;
    bool returns_number;  // or nothing
    Word returned_static; // a static variable that it returns; no length if there is none
} Definition;

typedef enum {
    MENTION_USE,        // a call, the type of a variable, a name that is stored, or any name in a macro
    MENTION_VALUE,      // any other name that is not just printed; only inside a conditional
    MENTION_JUMP,       // likewise
    MENTION_LAUNCH,     // of a kernel
    MENTION_ANNOTATION, // that says that its owner acquires or releases
} MentionKind;

typedef struct {
    Word full_name; // as a model would spell it: `pool::get`, or `Table.get` for `table->get`
    // Each with no length if there is none: the last name of what its result is stored in, and of its first
    // argument.
    Word target, argument;
    bool passes_address; // as its first argument
} CallText;

typedef struct {
    MentionKind kind;
    uint32_t offset;
    Word word;
    const Definition *owner; // NULL outside any
    const CallText *call;    // NULL unless it is a use that a bracket follows
} Mention;

// Returns an array of Mention in the order of the text, which they point into. Device code has none.
GArray *mentions_read(Arena *arena, GBytes *text);

#endif
