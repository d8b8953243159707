// Runs the current call by its model.
#ifndef GPULINT_ENGINE_EXECUTE_CALL_MODEL_H
#define GPULINT_ENGINE_EXECUTE_CALL_MODEL_H

#include "engine/state/frame.h"

void call_by_model(Frame *frame, const Model *model);

#endif
