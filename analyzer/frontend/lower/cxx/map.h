// std::map, std::set and their unordered kinds.
#ifndef GPULINT_FRONTEND_LOWER_CXX_MAP_H
#define GPULINT_FRONTEND_LOWER_CXX_MAP_H

#include "frontend/lower/emit/invocations.h"

// Returns false, having emitted nothing, for what it does not know.
bool lower_map_method(Body *b, const Call *call, Operand *result);

#endif
