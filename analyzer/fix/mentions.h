// What a mention of a pointer does, judged from the text alone, for code that the analysis did not see.
#ifndef GPULINT_FIX_MENTIONS_H
#define GPULINT_FIX_MENTIONS_H

#include "fix/remedy.h"

// The name of the innermost call that the token is an argument of, or NO_TOKEN. Groups and casts are looked
// past; the head of an `if` or a loop counts as a call.
size_t mention_callee(const Code *code, size_t token);

// Whether the mention plainly neither releases the pointer, nor keeps it, nor puts another kind in its place.
// `acquired` shows the calls that give the right kind, and may be NULL.
bool mention_is_harmless(const Workshop *workshop, const Code *code, size_t token, const Step *acquired);

// Whether the mention is set to null.
bool mention_is_cleared(const Code *code, size_t token);
// Whether only an element of the mention is read or written.
bool mention_is_element(const Code *code, size_t token);
// Whether the address of the mention, or of a part of it, is taken.
bool mention_is_addressed(const Code *code, size_t token);

#endif
