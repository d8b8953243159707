// A context is only a number, which the buffers that it owns carry.
#include "simulator/contexts.h"

#include "simulator/simulator.h"

enum { DEVICE_BITS = 8, MAX_DEPTH = 256 };

static _Thread_local struct {
    Context contexts[MAX_DEPTH];
    int depth;
} stack;

Context context_primary(int device) { return (Context)device + 1; }
Context context_new(int device) { return simulated_handle() << DEVICE_BITS | context_primary(device); }
bool context_is_primary(Context context) { return context >> DEVICE_BITS == 0; }
int context_device(Context context) { return (int)(context % (1 << DEVICE_BITS)) - 1; }

Context context_current(void) { return stack.depth ? stack.contexts[stack.depth - 1] : context_primary(0); }

void context_set_current(Context context) {
    (void)context_pop();
    (void)context_push(context);
}

bool context_push(Context context) {
    if (stack.depth == MAX_DEPTH) return false;
    stack.contexts[stack.depth++] = context;
    return true;
}

Context context_pop(void) { return stack.depth ? stack.contexts[--stack.depth] : 0; }
