// Runs one instruction on the current path.
#ifndef GPULINT_ENGINE_EXECUTE_INSTRUCTIONS_H
#define GPULINT_ENGINE_EXECUTE_INSTRUCTIONS_H

#include "engine/state/frame.h"

void instruction_run(Frame *frame, const IrInstruction *instruction);

#endif
