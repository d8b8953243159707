// Which functions need analysing, and in what order.
#ifndef GPULINT_ENGINE_CALL_GRAPH_H
#define GPULINT_ENGINE_CALL_GRAPH_H

#include "engine/program.h"

// Functions that call each other in a circle, or one function.
typedef struct {
    Function **functions;
    uint32_t count;
    bool is_recursive;
} CallGroup;

// Returns an array of CallGroup, callees first: the relevant functions and all that they call.
GArray *call_graph_order(Program *program);

#endif
