// Which function a release would call, such that the call compiles where it goes.
#ifndef GPULINT_ENGINE_ADVICE_RELEASE_CALL_H
#define GPULINT_ENGINE_ADVICE_RELEASE_CALL_H

#include "engine/state/incident.h"

// Sets the verdict's functions, or its obstacle. Its `function` and `place` are set already, if it has them.
void release_call_choose(Arena *arena, const Incident *incident, Verdict *verdict);

#endif
