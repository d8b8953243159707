// The macros that the project's files define.
#ifndef GPULINT_FRONTEND_LOWER_TREE_MACROS_H
#define GPULINT_FRONTEND_LOWER_TREE_MACROS_H

#include "frontend/lower/tree/unit.h"

typedef struct Macro {
    Reader parameters, body;
    bool takes_arguments;
    struct Macro *other; // another definition of the name
} Macro;

// The definitions of the name in the project's files, but for those that the preprocessor skipped.
const Macro *find_macro(Unit *unit, Token name);

#endif
