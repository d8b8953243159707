// Which of the project's functions throw, as far as this unit shows.
#ifndef GPULINT_FRONTEND_LOWER_TREE_THROWS_H
#define GPULINT_FRONTEND_LOWER_TREE_THROWS_H

#include "frontend/lower/tree/unit.h"

// Whether it holds a `throw`, or calls a function that does. Library code is taken not to throw.
bool may_throw(Unit *unit, Function *function);
// Likewise, but of its own body in this unit, and not of an override.
bool body_may_throw(Unit *unit, Function *function);
// Whether the statement, or a function of this unit that it calls, throws that class or one derived from it.
bool throws_class(Unit *unit, CXCursor statement, const Record *thrown);

#endif
