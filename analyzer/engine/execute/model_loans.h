// What a modelled call does with loans, and which of its uses may outlast it.
#ifndef GPULINT_ENGINE_EXECUTE_MODEL_LOANS_H
#define GPULINT_ENGINE_EXECUTE_MODEL_LOANS_H

#include "engine/execute/model_places.h"

void model_lend(ModelCall *call, const Effect *effect, Guard guard);
void model_recall(ModelCall *call, const Effect *effect, Guard guard);
// Before the effects.
void model_note_lasting_uses(const ModelCall *call);

// For an acquisition with `unless_lent`: gives what is in the slot, and returns where there was something.
Guard model_give_back(ModelCall *call, const Effect *effect, Guard guard);

#endif
