// std::vector, and the containers that are like it.
#ifndef GPULINT_FRONTEND_LOWER_CXX_VECTOR_H
#define GPULINT_FRONTEND_LOWER_CXX_VECTOR_H

#include "frontend/lower/emit/invocations.h"

// Those that return a bool return false, having emitted nothing, for what they do not know.

bool lower_vector_constructor(Body *b, const Call *call);
bool lower_vector_method(Body *b, const Call *call, Operand *result);

#endif
