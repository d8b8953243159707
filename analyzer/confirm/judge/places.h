// Finds a finding's source lines and functions in a run's call stacks.
#ifndef GPULINT_CONFIRM_JUDGE_PLACES_H
#define GPULINT_CONFIRM_JUDGE_PLACES_H

#include "confirm/traces/execution.h"

// Pairs the findings' files with the run's. It borrows the run.
typedef struct Places Places;
Places *places_new(const Execution *run);
void places_free(Places *places);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Places, places_free)

bool frame_is_at(Places *places, const Frame *frame, Location where);
bool frame_is_in(const Frame *frame, const char *function);
// These are false for no stack.
bool stack_passes(Places *places, const Stack *stack, Location where);
bool stack_enters(const Stack *stack, const char *function);

// How many of a chain of calls, from the outermost inwards, are on the stack. It is 0 unless the stack has
// the first and does not turn off the chain, as it would for another buffer of a shared wrapper.
size_t stack_follows(Places *places, const Stack *stack, const Location *calls, size_t count);

#endif
