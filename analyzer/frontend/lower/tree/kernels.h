// Which arguments a kernel cannot keep.
#ifndef GPULINT_FRONTEND_LOWER_TREE_KERNELS_H
#define GPULINT_FRONTEND_LOWER_TREE_KERNELS_H

#include "frontend/lower/tree/unit.h"

// Sets `is_transient` in the arguments of a launch. `kernel` may be NULL.
void mark_transient_arguments(Unit *unit, Function *kernel, IrArgument *arguments, uint32_t count);

#endif
