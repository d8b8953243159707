// Chooses the build options to switch on where the user gave none.
#ifndef GPULINT_PROJECT_ASSUMPTIONS_H
#define GPULINT_PROJECT_ASSUMPTIONS_H

#include "project/project.h"
#include "project/reach.h"

// Adds macros to those that `reach` is given, and appends their names, which live in its arena, to `chosen`.
void assume_options(Reach *reach, LifetimeCalls calls, GPtrArray *chosen);

#endif
