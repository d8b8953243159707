// The library's algorithms that call a function for each element of a container.
#ifndef GPULINT_FRONTEND_LOWER_CXX_ALGORITHMS_H
#define GPULINT_FRONTEND_LOWER_CXX_ALGORITHMS_H

#include "frontend/lower/emit/invocations.h"

// These return false, having emitted nothing, for what they do not know.

// `for_each` and `erase_if`. Any other that may release elements loses the container.
bool lower_algorithm(Body *b, const Call *call, Operand *result);
// `c.remove_if(test)`, and `c.erase(std::remove_if(c.begin(), c.end(), test), c.end())`.
bool lower_removal(Body *b, const Call *call, Operand container);

#endif
