// Digests of all that the analysis of a function may read. Where they are the same, so are its results.
//
// The analysis comes to everything from its function's code and from its callees' summaries. So the digest
// has those, the entities that they name, and whatever those point to in turn. A function that is named
// counts with its code; one that a field or a symbol only points to counts with its flags.
#ifndef GPULINT_ENGINE_STORE_INPUTS_H
#define GPULINT_ENGINE_STORE_INPUTS_H

#include "engine/store/directory.h"

typedef struct Inputs Inputs;

Inputs *inputs_new(const Program *program, const Directory *directory);
void inputs_free(Inputs *inputs);
// Must be called after a change to any entity, outcome or part of the table. A new summary needs no call.
void inputs_refresh(Inputs *inputs);

// These mix their part into `digest`. They return false where something has no key, so nothing can be told.
bool inputs_add_function(Inputs *inputs, const Function *function, Digest *digest);
// The owner table, with the code and the results of the functions that it leads to, and of `function`.
bool inputs_add_table(Inputs *inputs, const Function *function, Digest *digest);

// False also where that cannot be told. Either may be NULL.
bool inputs_same_summary(Inputs *inputs, const Summary *a, const Summary *b);

#endif
