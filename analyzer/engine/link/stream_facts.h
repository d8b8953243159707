// What the whole program shows about its streams before any function is run.
#ifndef GPULINT_ENGINE_LINK_STREAM_FACTS_H
#define GPULINT_ENGINE_LINK_STREAM_FACTS_H

#include "engine/link/program.h"

typedef enum {
    STREAM_UNKNOWN,
    STREAM_LEGACY, // the default stream, which waits for the blocking ones as they wait for it
    STREAM_BLOCKING,
    STREAM_NON_BLOCKING,
} StreamKind;

// A global or a field that only ever gets a stream or an event of its own, straight from the call that makes
// it.
typedef struct Origin {
    const void *place; // the Symbol or the Field
    StreamKind kind;
    bool is_spoilt; // something else may be stored there too
    struct Origin *next;
} Origin;

typedef struct StreamFacts {
    bool has_ordered_memory; // device memory can race, and not only the host's
    Origin *origins;
} StreamFacts;

// NULL for a program in which no release can race.
const StreamFacts *stream_facts_find(const Program *program);
// For the model of a function that takes a pool's block or gives one back: NULL if it may know about streams.
const Queueing *stream_facts_of_pool(const Function *function);
// NULL unless the place is an origin.
const Origin *stream_origin(const StreamFacts *facts, const void *place);

static inline StreamKind stream_kind_of_flags(int64_t flags) {
    return (flags & 1) ? STREAM_NON_BLOCKING : STREAM_BLOCKING;
}

#endif
