// The calls of the C++ library that are lowered in place.
#ifndef GPULINT_FRONTEND_LOWER_CXX_LIBRARY_H
#define GPULINT_FRONTEND_LOWER_CXX_LIBRARY_H

#include "frontend/lower/emit/invocations.h"

// Those that return a bool return false, having emitted nothing, for what they do not know.

bool lower_library_call(Body *b, const Call *call, const Want *want, Operand *result);
bool lower_library_constructor(Body *b, const Call *call);
void swap_places(Body *b, Operand left, Operand right, const Range *range);

#endif
