// Finishes a function.
#ifndef GPULINT_FRONTEND_LOWER_EMIT_TIDY_H
#define GPULINT_FRONTEND_LOWER_EMIT_TIDY_H

#include "frontend/lower/emit/body.h"

// Adds the function to the unit, without its unreachable and empty blocks.
void add_function(Body *b, IrFunction heading);

#endif
