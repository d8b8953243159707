// Lowers what is done with the classes and namespaces of a missing header.
#ifndef GPULINT_FRONTEND_LOWER_CXX_UNKNOWN_OBJECTS_H
#define GPULINT_FRONTEND_LOWER_CXX_UNKNOWN_OBJECTS_H

#include "frontend/lower/emit/body.h"

// Returns false, having done nothing, unless the call is of such a constructor, method, operator or function.
bool lower_unknown_object_call(Body *b, Node *node, const Want *want, Operand *result);

#endif
