// Where something happened: an instruction, and if that is a call, where in the callee, down to the API.
#ifndef GPULINT_ENGINE_LINK_STEP_H
#define GPULINT_ENGINE_LINK_STEP_H

#include "base/arena.h"
#include "base/location.h"
#include "ir/ir.h"

typedef struct Step {
    const struct Function *function;
    const IrInstruction *instruction;
    const struct Step *inner;
} Step;

// A lasting copy; NULL for a step with no instruction.
const Step *step_keep(Arena *arena, Step step);
bool step_equal(const Step *a, const Step *b);
// Whether `step` is the chain, or an inner part of it.
bool step_passes_through(const Step *chain, const Step *step);
const Step *step_innermost(const Step *step);
Location step_location(const Step *step);
const char *step_function_name(const Step *step);
// What the instruction calls, or NULL if it is no call or the callee has no name.
const char *step_callee_name(const Step *step);

#endif
