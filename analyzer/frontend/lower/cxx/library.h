// The calls of the C++ library that are lowered in place.
#ifndef GPULINT_FRONTEND_LOWER_CXX_LIBRARY_H
#define GPULINT_FRONTEND_LOWER_CXX_LIBRARY_H

#include "frontend/lower/emit/invocations.h"

// Those that return a bool return false, having emitted nothing, for what they do not know.

bool lower_library_call(Body *b, const Call *call, const Want *want, Operand *result);
bool lower_library_constructor(Body *b, const Call *call, Record *record);
// One of the fields that stand for the inside of a class of the library (tree/library_records.h).
Operand library_part(Body *b, Operand object, int index);
// An lvalue, or a temporary with the value.
Operand lower_place(Body *b, Node *node);
void swap_places(Body *b, Operand left, Operand right, const Range *range);

#endif
