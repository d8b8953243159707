// Lowers one function.
#ifndef GPULINT_FRONTEND_LOWER_FUNCTIONS_H
#define GPULINT_FRONTEND_LOWER_FUNCTIONS_H

#include "frontend/lower/emit/body.h"

// Opens a body that can lower anything. With no function, it is the one that initializes the globals.
void open_function(Body *b, Unit *unit, Function *function);
void lower_function(Unit *unit, Function *function);

#endif
