// The tags under which a function is called, as in `if (l->kind == POOL) pool_free(l)`.
#ifndef GPULINT_ENGINE_LINK_DISPATCH_H
#define GPULINT_ENGINE_LINK_DISPATCH_H

#include "engine/link/program.h"

enum { MAX_TAG_VALUES = 8 };

// One direct call of a function.
typedef struct Dispatch {
    const Function *caller;
    const Field
        *tag; // of a struct that is passed. NULL unless every way to the call finds it to be one of `values`.
    int64_t values[MAX_TAG_VALUES];
    uint32_t value_count;
    const struct Dispatch *next;
} Dispatch;

// After call_graph_order.
void dispatches_find(const Program *program);

#endif
