// An iterator that is kept or passed about: its container, an index, and for a map's how many elements are
// left.
#ifndef GPULINT_FRONTEND_LOWER_CXX_ITERATOR_OBJECTS_H
#define GPULINT_FRONTEND_LOWER_CXX_ITERATOR_OBJECTS_H

#include "frontend/lower/emit/invocations.h"

// Those that return a bool return false, having emitted nothing, for what they do not know.

// The call's result. `left` is IR_NONE but for a map.
Operand make_iterator(Body *b, const Call *call, Operand container, IrId index, IrId left);
void set_iterator(Body *b, Operand iterator, Operand container, IrId index, IrId left, IrSpan span);
Operand next_iterator(Body *b, const Call *call, Operand iterator);
IrId iterator_index(Body *b, Operand iterator, IrSpan span);
bool lower_iterator_constructor(Body *b, const Call *call);
bool lower_iterator_operator(Body *b, const Call *call, Operand *result);
// Gives up on the container that it points into.
void lose_iterated(Body *b, Operand iterator, IrSpan span);

#endif
