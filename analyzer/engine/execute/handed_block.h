// A block of host memory that a callee takes over, such as a list's node, and the references that are in it.
#ifndef GPULINT_ENGINE_EXECUTE_HANDED_BLOCK_H
#define GPULINT_ENGINE_EXECUTE_HANDED_BLOCK_H

#include "engine/state/frame.h"

// Before the block is handed over. Each of its fields takes one reference along, and the others stay here.
void handed_block_take_references(Frame *frame, Term *pointer, Guard guard);

#endif
