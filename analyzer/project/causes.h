// Why a branch was not compiled, and what a build that compiles it must be like.
#ifndef GPULINT_PROJECT_CAUSES_H
#define GPULINT_PROJECT_CAUSES_H

#include "base/gap.h"
#include "project/branches.h"

// The macro that decides a branch.
typedef struct {
    const Branch *branch;  // NULL if there is nothing to say
    const char *macro;     // in the arena
    const char *condition; // that tests it
} Cause;

// What is known of the macros of one source. The tables are as in MacroKnowledge.
typedef struct {
    GHashTable *chosen;         // on purpose: by the flags of all its builds
    GHashTable *parsed;         // by the flags of its parse, with those that were assumed
    const char *const *ignored; // whose branches the settings leave out; ends in NULL
} BuildMacros;

// For a branch that no parse read: the outermost such branch around it. It has no cause if it was left out on
// purpose.
Cause cause_of_skipping(Arena *arena, const Branch *branch, const BuildMacros *macros);
// For a branch that was read: why a build with the `other` macros would leave it out, if it would.
Cause cause_of_difference(Arena *arena, const Branch *branch, const BuildMacros *macros, GHashTable *other);

// A new table of the chosen macros, and of each that the branch needs defined or undefined.
GHashTable *macros_needed_by(Arena *arena, const Branch *branch, const BuildMacros *macros);
Gap gap_of_skipping(Arena *arena, const char *path, Cause cause);

#endif
