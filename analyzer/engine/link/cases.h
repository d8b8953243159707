// Parameters that select among the cases of a `switch`, and that no call gives any other value.
#ifndef GPULINT_ENGINE_LINK_CASES_H
#define GPULINT_ENGINE_LINK_CASES_H

#include "engine/link/program.h"

// Sets each function's `selector` and `cases`. After program_scan.
void cases_find(const Program *program);

#endif
