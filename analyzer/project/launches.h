// nvcc takes a launch written `<< <grid, block>> >`, as some formatters leave it. Clang does not.
#ifndef GPULINT_PROJECT_LAUNCHES_H
#define GPULINT_PROJECT_LAUNCHES_H

#include <glib.h>

// A copy of the same length with such brackets closed up, or NULL if there are none.
GBytes *with_joined_chevrons(GBytes *text);

#endif
