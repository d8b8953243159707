// Unwinding costs over 100 ns a frame, and a training loop makes the same calls again and again. A return
// address and its place on the stack fix the place of the next one, so a known stack can be followed by
// reading one word a frame. Where return addresses lie elsewhere than on x86-64, every stack is unwound.
#include "tracker/stacks.h"

#include <string.h>
#include <unwind.h>

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
    CallStack *stack = argument;
    Slot slot = (Slot)_Unwind_GetCFA(context) - 1;
    void *address = (void *)_Unwind_GetIP(context);
    if (address && (stack->count > 0 || slot >= stack->first)) {
        stack->frames[stack->count] = address;
        stack->slots[stack->count++] = slot;
    }
    return stack->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void stack_unwind(CallStack *stack) {
    stack->count = 0;
    _Unwind_Backtrace(add_frame, stack);
}

static uint64_t first_hash(const char *call, Slot first) {
    return hash_mix(hash_mix(1, (uintptr_t)call), (uintptr_t)first);
}

// Zero marks an empty step.
static uint64_t next_hash(uint64_t hash, Slot slot) {
    return hash_mix(hash, (uintptr_t)*slot) | (uint64_t)1 << 63;
}

static size_t index_of(const KnownStacks *known, uint64_t hash) {
    size_t index = hash % STACK_STEPS;
    while (known->steps[index].hash && known->steps[index].hash != hash) index = (index + 1) % STACK_STEPS;
    return index;
}

uint32_t known_stacks_find(KnownStacks *known, const char *call, Slot first) {
    uint64_t hash = first_hash(call, first);
    for (Slot slot = first;;) {
        hash = next_hash(hash, slot);
        size_t index = index_of(known, hash);
        if (!known->steps[index].distance) return known->steps[index].site;
        slot += known->steps[index].distance;
    }
}

// Not so across a signal handler, or a switch to another stack.
static bool can_be_followed(const CallStack *stack) {
#ifdef __x86_64__
    enum { LARGEST_FRAME_WORDS = 1 << 17 };
    if (stack->count == 0 || stack->slots[0] != stack->first) return false;
    for (int i = 1; i < stack->count; i++) {
        Slot slot = stack->slots[i], below = stack->slots[i - 1];
        if (slot <= below || slot - below > LARGEST_FRAME_WORDS || *slot != stack->frames[i]) return false;
    }
    return true;
#else
    (void)stack;
    return false;
#endif
}

void known_stacks_add(KnownStacks *known, const char *call, const CallStack *stack, uint32_t site) {
    if (!can_be_followed(stack)) return;
    if (known->used > STACK_STEPS / 4 * 3) known_stacks_forget(known);
    uint64_t hash = first_hash(call, stack->first);
    for (int i = 0; i < stack->count; i++) {
        bool is_last = i + 1 == stack->count;
        hash = next_hash(hash, stack->slots[i]);
        size_t index = index_of(known, hash);
        known->used += !known->steps[index].hash;
        known->steps[index].hash = hash;
        known->steps[index].distance = is_last ? 0 : (uint32_t)(stack->slots[i + 1] - stack->slots[i]);
        known->steps[index].site = is_last ? site : 0;
    }
}

void known_stacks_forget(KnownStacks *known) {
    if (known->used) memset(known, 0, sizeof *known);
}
