// Tells the declarations that stand in for those of a missing header.
#ifndef GPULINT_FRONTEND_LOWER_TREE_STAND_INS_H
#define GPULINT_FRONTEND_LOWER_TREE_STAND_INS_H

#include "frontend/lower/tree/unit.h"

bool is_among_stand_ins(CXCursor declaration);
// The same for any cursor, and quick in a unit that has none.
bool is_stand_in(const Unit *unit, CXCursor declaration);
// A C++ class of which nothing is known, as opposed to a struct whose fields were guessed.
bool is_stand_in_class(const Unit *unit, CXCursor declaration);

#endif
