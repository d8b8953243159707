// The simulated contexts, and each thread's stack of them. Each device has a primary context, which is always
// there and which the runtime uses unless the program has made another one current.
#ifndef GPULINT_RUNTIME_SIMULATOR_CONTEXTS_H
#define GPULINT_RUNTIME_SIMULATOR_CONTEXTS_H

#include <stdbool.h>
#include <stdint.h>

// A serial number, which is 0 for a primary context, above one more than the device's number.
typedef uintptr_t Context;

Context context_primary(int device);
Context context_new(int device);
bool context_is_primary(Context context);
int context_device(Context context);

// With an empty stack, this is the first device's primary context.
Context context_current(void);
// Replaces the top of the stack.
void context_set_current(Context context);
// False if the stack is full.
bool context_push(Context context);
// 0 if the stack is empty.
Context context_pop(void);

#endif
