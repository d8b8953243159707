// Where one pointer goes in a function, and where it may come from, without regard to paths or to order.
#ifndef GPULINT_ENGINE_LINK_POINTER_FLOW_H
#define GPULINT_ENGINE_LINK_POINTER_FLOW_H

#include "engine/link/program.h"

typedef enum {
    MEETS_BY_LOAD = 1,
    MEETS_BY_STORE = 2,
    MEETS_BY_COMPARISON = 4,
    MEETS_BY_LOOKUP = 8, // it is given to a method of a standard container, or comes from one
} Meeting;

typedef struct {
    const Function *function;
    bool *variables;      // those that may hold it
    bool *pointees;       // parameters that point to where it is put
    GHashTable *meetings; // a Field or a Symbol that is part of a list, an array or a container -> of Meeting
} PointerFlow;

void pointer_flow_init(PointerFlow *flow, const Function *function);
void pointer_flow_clear(PointerFlow *flow);
// The place at this address holds the pointer.
void pointer_flow_add(PointerFlow *flow, IrId address, Meeting meeting);
void pointer_flow_spread(PointerFlow *flow);
bool pointer_flow_has(const PointerFlow *flow, IrId value);

#endif
