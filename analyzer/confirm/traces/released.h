// The most recently released buffers, for as long as nothing else has their addresses.
#ifndef GPULINT_CONFIRM_TRACES_RELEASED_H
#define GPULINT_CONFIRM_TRACES_RELEASED_H

#include "confirm/traces/execution.h"

typedef struct {
    uint64_t start, length; // in keys; a handle's length is 1
    uint64_t bytes;
    const Origin *origin;
    const Stack *released_at; // may be NULL
} Released;

typedef struct ReleasedSet ReleasedSet;

ReleasedSet *released_new(void);
void released_free(ReleasedSet *set);

void released_add(ReleasedSet *set, Released buffer);
// Forgets those that overlap a range.
void released_reuse(ReleasedSet *set, uint64_t start, uint64_t length);
const Released *released_around(const ReleasedSet *set, uint64_t key);

#endif
