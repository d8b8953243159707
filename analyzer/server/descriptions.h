// What a hover says, in Markdown. Free each with g_free.
#ifndef GPULINT_SERVER_DESCRIPTIONS_H
#define GPULINT_SERVER_DESCRIPTIONS_H

#include "engine/link/program.h"
#include "server/view.h"

// Its inferred contract; NULL if it has nothing to do with buffers.
char *describe_function(const Function *function);
// For an array of the engine's Sites: where each is acquired, its size, and who releases it. Sorts the array.
char *describe_buffers(const View *view, const char *name, GPtrArray *sites);

#endif
