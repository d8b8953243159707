// The parties to stream operations: streams, events, buffers and host functions.
#ifndef GPULINT_ENGINE_STATE_PARTIES_H
#define GPULINT_ENGINE_STATE_PARTIES_H

#include "engine/link/stream_facts.h"
#include "engine/state/frame.h"

// What stays true of a party from function to function.
typedef struct {
    uint8_t kind;     // StreamKind
    bool is_made;     // a stream or an event that the function or a callee made, and so no other
    bool is_ordered;  // memory that was allocated in stream order
    bool is_pageable; // host memory that is not pinned
} Traits;

typedef struct Party {
    Term *term; // for what lived only inside a callee, an unknown that stands in for it
    Traits traits;
    const Origin *origin;     // of a stream or an event that the caller provided
    const Buffer *inner;      // of a stand-in: how the callee knew it
    uint32_t taken_order;     // when it came out of a pool
    const struct Party *pool; // and that pool, if an argument named it
    uint32_t saved;           // its index in the summary being written
    struct Party *next, *next_equal_hash;
} Party;

enum { PARTY_BUCKETS = 64 };
typedef struct {
    Party *first;
    Party *buckets[PARTY_BUCKETS];
} Parties;

typedef enum { ANSWER_NO, ANSWER_MAYBE, ANSWER_YES } Answer;

// The constants that name the two default streams.
enum { LEGACY_STREAM = 1, PER_THREAD_STREAM = 2 };

Party *parties_find(Frame *frame, Parties *parties, Term *term);
Answer party_is_same(const Party *a, const Party *b);
// Whether work on each of two streams waits for the other's earlier work, as the legacy stream makes it.
Answer party_is_tied(const Party *a, const Party *b);
// NULL for the caller's buffer.
const Family *party_family(const Party *party);
// Its name is NULL for a default stream.
Buffer party_describe(Frame *frame, const Party *party);

#endif
