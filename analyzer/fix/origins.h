// Whether a field always has a value by the time that a new release would read it.
#ifndef GPULINT_FIX_ORIGINS_H
#define GPULINT_FIX_ORIGINS_H

#include "engine/link/program.h"

// Returns a place where the field's struct comes into being and the field may stay unset; else line 0. The
// release would be in the function `reader`, before `before` or, if that is NULL, anywhere.
Location find_unset_origin(const Program *program, const Field *field, const Function *reader,
                           const IrInstruction *before);

#endif
