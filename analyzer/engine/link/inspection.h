// Arguments that a function only looks at, whatever path it takes and whatever it does with the others. A
// caller loses nothing of such an argument when the function meets a limit.
#ifndef GPULINT_ENGINE_LINK_INSPECTION_H
#define GPULINT_ENGINE_LINK_INSPECTION_H

#include "engine/link/call_graph.h"

// Sets `inspected` for the functions of the groups.
void inspection_find(const GArray *groups);

// The function keeps and releases nothing that the argument leads to, and writes only reals there.
bool function_only_inspects(const Function *function, uint32_t argument);

#endif
