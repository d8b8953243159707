// Runs the current call, which is an IrBuiltin.
#ifndef GPULINT_ENGINE_EXECUTE_BUILTINS_H
#define GPULINT_ENGINE_EXECUTE_BUILTINS_H

#include "engine/state/frame.h"

void builtin_run(Frame *frame);

#endif
