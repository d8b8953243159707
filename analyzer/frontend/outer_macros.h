// Macros of a missing header that stand between declarations, or in place of a function's heading.
#ifndef GPULINT_FRONTEND_OUTER_MACROS_H
#define GPULINT_FRONTEND_OUTER_MACROS_H

#include "frontend/learner.h"

// Returns whether the error is in the use of such a macro.
bool learn_outer_macros(Learner *learner);

#endif
