// What the standard containers share. Each is a pointer to zeroed host memory that never moves, and a count.
#ifndef GPULINT_FRONTEND_LOWER_CXX_CONTAINERS_H
#define GPULINT_FRONTEND_LOWER_CXX_CONTAINERS_H

#include "frontend/lower/emit/control.h"
#include "frontend/lower/emit/invocations.h"

Operand container_data(Body *b, Operand container);
Operand container_size(Body *b, Operand container);
Type *container_element_type(Body *b, Operand container);
Operand container_element(Body *b, Operand container, IrId index);
// Numbers narrower than an address hold no buffer, so their values are not followed.
bool holds_plain_numbers(Body *b, Operand container);

// A map's elements have no order, so this index stands for each of them in turn.
IrId each_index(Body *b, IrSpan span);
// A loop over the elements, whose index it gives.
CountedLoop begin_walk(Body *b, Operand container, IrId from, IrSpan span, IrId *index);

void container_allocate(Body *b, Operand container, IrId count, IrSpan span);
// Applies it to the elements from `from` to the end. `source` has the id IR_NONE unless they are copied.
void container_apply(Body *b, Special special, Operand container, Operand source, IrId from, IrSpan span);
void container_special(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span);
// Makes an element, or a part of one, from the call's arguments.
void container_build(Body *b, const Call *call, Operand element);
// Destroys the element and empties its place.
void container_remove(Body *b, Operand container, Operand element, IrSpan span);
void container_clear(Body *b, Operand container, IrSpan span);
// After the element is made, and before the count is raised. See IR_RELOCATE.
void container_grow(Body *b, Operand container, Operand element, IrSpan span);
// `clear`, `reserve` and `swap`. Returns false, having emitted nothing, for any other.
bool lower_container_method(Body *b, const Call *call, Operand container);

#endif
