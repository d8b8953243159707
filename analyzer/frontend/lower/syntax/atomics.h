// The compiler's atomic operations.
#ifndef GPULINT_FRONTEND_LOWER_SYNTAX_ATOMICS_H
#define GPULINT_FRONTEND_LOWER_SYNTAX_ATOMICS_H

#include "frontend/lower/emit/body.h"

// Returns false, having emitted nothing, unless the node is one of the compiler's plainer atomic operations.
bool lower_atomic(Body *b, Node *node, Operand *result);

#endif
