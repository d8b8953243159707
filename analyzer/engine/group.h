// The analysis of one group of functions. It is pure: it reads the program, its facts and the summaries of
// lower groups, and writes only its own results. So groups of one height can run in any order.
#ifndef GPULINT_ENGINE_GROUP_H
#define GPULINT_ENGINE_GROUP_H

#include "engine/link/call_graph.h"

typedef struct {
    uint32_t count;
    // By place in the group.
    const Summary **summaries;
    Outcome **outcomes;
} GroupResults;

GroupResults group_analyse(const Program *program, const CallGroup *group, Arena *arena);
// Runs the function again, now that the owner table is known. Returns what the checks of its fields found.
Outcome *function_check_owners(const Program *program, const Function *function, Arena *results);

#endif
