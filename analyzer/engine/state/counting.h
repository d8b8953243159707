// Reads a store to a count of references as what it means: the making of an object, a retain or a release.
#ifndef GPULINT_ENGINE_STATE_COUNTING_H
#define GPULINT_ENGINE_STATE_COUNTING_H

#include "engine/state/events.h"

static inline bool term_counts_references(const Term *address) {
    return address->kind == TERM_FIELD && ((const Field *)address->entity)->counts_references;
}

// Returns the store that is left to make.
Store counting_interpret(Frame *frame, const Store *store);

#endif
