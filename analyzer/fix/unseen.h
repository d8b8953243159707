// What becomes of a buffer in code that the analysis did not see: the branches of `#if` that were skipped,
// and the macros that expand otherwise in another build.
#ifndef GPULINT_FIX_UNSEEN_H
#define GPULINT_FIX_UNSEEN_H

#include "fix/remedy.h"

// After builds_settle: why the release could be wrong in one of its builds, or NULL.
const char *unseen_obstacle(const Workshop *workshop, const Incident *incident, const Remedy *remedy);

#endif
