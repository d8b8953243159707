// Runs the current call: by the callee's summary, by its model, or as a call of something unknown.
#ifndef GPULINT_ENGINE_EXECUTE_CALLS_H
#define GPULINT_ENGINE_EXECUTE_CALLS_H

#include "engine/state/frame.h"

void call_run(Frame *frame);

#endif
