// An order of functions that does not depend on the names of files, or on where in them a function stands.
#ifndef GPULINT_ENGINE_LINK_ORDER_H
#define GPULINT_ENGINE_LINK_ORDER_H

#include "engine/link/program.h"

// Makes the program's functions from its units', and points each unit's `functions` to them.
void program_order_functions(Program *program);

#endif
