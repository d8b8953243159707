// Turns modelled calls and kernel launches into stream operations.
#ifndef GPULINT_ENGINE_EXECUTE_MODEL_STREAMS_H
#define GPULINT_ENGINE_EXECUTE_MODEL_STREAMS_H

#include "engine/execute/model_places.h"

// After the call's effects.
void model_queue(ModelCall *call);
void launch_queue(Frame *frame);

#endif
