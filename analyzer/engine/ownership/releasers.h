// The project's own function that would release a buffer.
#ifndef GPULINT_ENGINE_OWNERSHIP_RELEASERS_H
#define GPULINT_ENGINE_OWNERSHIP_RELEASERS_H

#include "engine/state/incident.h"

// NULL if there is none.
const Function *releaser_for(const Incident *incident);

#endif
