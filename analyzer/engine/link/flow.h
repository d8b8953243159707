// The shape of one function's control flow: an order for its blocks, and its loops.
#ifndef GPULINT_ENGINE_LINK_FLOW_H
#define GPULINT_ENGINE_LINK_FLOW_H

#include "ir/ir.h"

typedef struct Loop {
    IrId header;
    // Where the loop goes when it ends of itself: by its test if it has one, else by its first way out.
    IrId exit;
    struct Loop *parent;
    IrId *blocks; // its own blocks and the headers of the loops right inside it, in order
    uint32_t block_count;
    bool moves_pointers; // it makes calls or stores pointers, which purely numeric loops do not
    bool has_side_exit;  // a `break`, a `goto` or a `return`
    IrSpan span;
} Loop;

typedef struct {
    Loop body;      // the whole function, as a loop that runs once
    Loop **loop_of; // the innermost loop of each block; NULL for a block that nothing reaches
} Flow;

Flow *flow_build(Arena *arena, const IrFunction *function);
bool loop_contains(const Flow *flow, const Loop *loop, IrId block);
// Whether every way from the entry to the end of `goal` runs the instruction.
bool flow_must_pass(const IrFunction *function, const IrInstruction *instruction, const IrBlock *goal);

#endif
