// Which functions need analysing, and in what order.
#ifndef GPULINT_ENGINE_LINK_CALL_GRAPH_H
#define GPULINT_ENGINE_LINK_CALL_GRAPH_H

#include "engine/link/program.h"

// Functions that call each other in a circle, or one function.
typedef struct {
    Function **functions;
    uint32_t count;
    uint32_t height; // the longest chain of groups below it
    bool is_recursive;
} CallGroup;

// Returns an array of CallGroup, lowest first: the relevant functions and all that they call.
// A newly learnt count of references makes more of them relevant.
GArray *call_graph_order(Program *program);

#endif
