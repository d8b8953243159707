// Giving up on buffers: once a pointer goes where it cannot be followed, what it leads to is never "lost".
#ifndef GPULINT_ENGINE_STATE_ESCAPE_H
#define GPULINT_ENGINE_STATE_ESCAPE_H

#include "engine/state/frame.h"

typedef enum {
    AWAY_LENT, // to code that might keep it
    AWAY_KEPT, // to something that does
} Away;

// These reach all that the pointer leads to. `guard` is absolute: the current path is not added to it.
void escape_term(Frame *frame, Term *pointer, Guard guard, Away away);
void escape_value(Frame *frame, const Value *pointers, Guard guard, Away away);
// What is stored at or inside `address`, but not the memory itself.
void escape_contents(Frame *frame, Term *address, Guard guard, Away away);

// Gives up on the pointers that did not fit in their values.
void doors_flush(Frame *frame);

#endif
