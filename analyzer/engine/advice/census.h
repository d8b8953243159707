// What a field or a global may hold when a new release reads it. No one run shows that, so every function
// that names it, or that makes its struct, is replayed. Objects of one type are not told apart: one doubtful
// use of a field speaks against all of them.
#ifndef GPULINT_ENGINE_ADVICE_CENSUS_H
#define GPULINT_ENGINE_ADVICE_CENSUS_H

#include "engine/advice/answers.h"

// Sets the obstacles of an array of Question pointers.
void census_answer(const Program *program, const GPtrArray *questions);

// ---- For the census's own files

typedef struct {
    Subscriber watcher;
    GHashTable *by_home;   // from a Field or a Symbol to its array of Question pointers
    GHashTable *by_record; // likewise from a field's struct
} Census;

// These find structs in which a field has no value yet (unset.c).
bool unset_may_arise_in(const Census *census, const Function *function);
void unset_check_call(Frame *frame, const Census *census);
void unset_check_end(Frame *frame, const Census *census);

#endif
