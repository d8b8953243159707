// The project's own function that would release a buffer.
#ifndef GPULINT_ENGINE_OWNERSHIP_RELEASERS_H
#define GPULINT_ENGINE_OWNERSHIP_RELEASERS_H

#include "engine/state/incident.h"

// Whether the function takes one pointer, releases nothing else, and on no path releases it as another
// family.
bool releaser_suits(const Function *function, const Family *family);

// NULL if there is none.
const Function *releaser_for(const Incident *incident);

#endif
