// std::shared_ptr.
#ifndef GPULINT_FRONTEND_LOWER_CXX_SHARED_PTR_H
#define GPULINT_FRONTEND_LOWER_CXX_SHARED_PTR_H

#include "frontend/lower/emit/invocations.h"

// Those that return a bool return false, having emitted nothing, for what they do not know.

void shared_ptr_special(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span);
// The source is a unique_ptr or a shared_ptr, of any type.
void shared_ptr_convert(Body *b, Operand owner, Operand source, bool is_assignment, IrSpan span);
bool lower_shared_ptr_constructor(Body *b, const Call *call);
bool lower_shared_ptr_method(Body *b, const Call *call, Operand *result);
// make_shared and the casts.
bool lower_shared_ptr_utility(Body *b, const Call *call, const Want *want, Operand *result);
bool lower_shared_from_this(Body *b, const Call *call, Operand *result);

#endif
