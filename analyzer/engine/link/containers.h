// Containers: arrays with a length that code appends to, as in `tape->nodes[tape->count++] = node`, and the
// heads of linked lists, which may be a hash table's buckets.
#ifndef GPULINT_ENGINE_LINK_CONTAINERS_H
#define GPULINT_ENGINE_LINK_CONTAINERS_H

#include "engine/link/program.h"

// Its arrays and its length are fields of one struct, or else globals. A list's head stands for both.
typedef struct Container {
    Field *length;
    Symbol *global_length;
    // A field beside the length, or on the global, that exists only in the analysis. One object there stands
    // for all that the arrays hold.
    Field contents;
    const Record *node; // of a list
    bool is_owning;     // a fact (facts.h): some code releases what its elements lead to
} Container;

void containers_find(Program *program);
// The field or the global that an address names; NULL for other addresses.
Place *place_at(const Function *function, IrId address);

#endif
