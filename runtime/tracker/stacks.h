// Takes the calling thread's stack, and recognises one that was seen before without unwinding it again.
#ifndef GPULINT_RUNTIME_TRACKER_STACKS_H
#define GPULINT_RUNTIME_TRACKER_STACKS_H

#include "trace_format.h"

enum { OWN_FRAMES = 4, MOST_FRAMES = OWN_FRAMES + TRACE_MAX_FRAMES, STACK_STEPS = 1 << 15 };

// Where a return address lies on the stack.
typedef void *const *Slot;
// The slot of the function that this is written in, which must not be inlined.
#define OWN_SLOT() ((Slot)__builtin_frame_address(0) + 1)

typedef struct {
    Slot first;
    void *frames[MOST_FRAMES]; // return addresses, the innermost first
    Slot slots[MOST_FRAMES];
    int count;
} CallStack;

// Fills in the frames from `first` outwards.
void stack_unwind(CallStack *stack);

// Starts zeroed, and afresh when it is full. The caller serialises all calls.
typedef struct {
    struct {
        uint64_t hash;     // of the return addresses so far
        uint32_t distance; // to the next slot, or 0 at the end of a stack
        uint32_t site;     // at the end
    } steps[STACK_STEPS];
    uint32_t used;
} KnownStacks;

// Returns the site of the stack that begins at `first`, or 0 if it is new.
uint32_t known_stacks_find(KnownStacks *known, const char *call, Slot first);
void known_stacks_add(KnownStacks *known, const char *call, const CallStack *stack, uint32_t site);
void known_stacks_forget(KnownStacks *known);

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

#endif
