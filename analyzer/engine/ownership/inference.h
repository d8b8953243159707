// Subscribers that report nothing, and observe facts about ownership.
#ifndef GPULINT_ENGINE_OWNERSHIP_INFERENCE_H
#define GPULINT_ENGINE_OWNERSHIP_INFERENCE_H

#include "engine/state/events.h"

extern const Subscriber INFER_BORROWERS, INFER_CONSUMED, INFER_COUNTS, INFER_HOLDINGS, INFER_STEPS,
    INFER_FREE_LISTS;

#endif
