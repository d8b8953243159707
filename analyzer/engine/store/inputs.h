// Digests of all that the analysis of a function may read. Where they are the same, so are its results.
//
// The analysis comes to everything from its function's code and from its callees' summaries. So the digest
// has those, the entities that they name, and whatever those point to in turn.
//
// Of another function it has the heading, the flags and the labels of the steps in it (labels.h), and not the
// code. A check that reads other functions' code, or walks the program, belongs in `on_program_end`, which
// always runs.
#ifndef GPULINT_ENGINE_STORE_INPUTS_H
#define GPULINT_ENGINE_STORE_INPUTS_H

#include "engine/store/labels.h"

typedef struct Inputs Inputs;

Inputs *inputs_new(const Program *program, const Directory *directory, Labels *labels);
void inputs_free(Inputs *inputs);
// Must be called after a change to any entity, outcome or part of the table. A new summary needs no call.
void inputs_refresh(Inputs *inputs);

// These mix their part into `digest`. They return false where something has no key, so nothing can be told.
bool inputs_add_function(Inputs *inputs, const Function *function, Digest *digest);
// The owner table, with what the functions that it leads to, and `function`, have put on record.
bool inputs_add_table(Inputs *inputs, const Function *function, Digest *digest);

// False also where that cannot be told. Either may be NULL.
bool inputs_same_summary(Inputs *inputs, const Summary *a, const Summary *b);

#endif
