// The builds in which a fix's release would be compiled, and whether all that it names exists in each of
// them.
#ifndef GPULINT_FIX_BUILDS_H
#define GPULINT_FIX_BUILDS_H

#include "fix/remedy.h"

// Sets the remedy's `conditions`, `given` and `builds`. Returns false if its files cannot be read as tokens.
bool builds_settle(const Workshop *workshop, const Incident *incident, Remedy *remedy);

// After builds_settle: a name in the call that some of those builds lack, or NULL.
const char *builds_missing_name(const Workshop *workshop, const Remedy *remedy, const char *call);

// Whether the name is a macro that does not expand alike in all of `builds`.
bool macro_varies(const Workshop *workshop, const Code *user, Word name, const Formula *builds);

#endif
