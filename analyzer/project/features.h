// The options that hide no GPU call, but calls of the project's own wrappers.
#ifndef GPULINT_PROJECT_FEATURES_H
#define GPULINT_PROJECT_FEATURES_H

#include "project/project.h"
#include "project/reach.h"

// Defines those that are worth having in `reach`, and appends their names to `chosen`.
void assume_features(Reach *reach, LifetimeCalls calls, GPtrArray *chosen);

#endif
