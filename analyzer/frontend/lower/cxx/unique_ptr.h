// std::unique_ptr.
#ifndef GPULINT_FRONTEND_LOWER_CXX_UNIQUE_PTR_H
#define GPULINT_FRONTEND_LOWER_CXX_UNIQUE_PTR_H

#include "frontend/lower/emit/invocations.h"

// Those that return a bool return false, having emitted nothing, for what they do not know.

void unique_ptr_special(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span);
bool lower_unique_ptr_constructor(Body *b, const Call *call);
bool lower_unique_ptr_method(Body *b, const Call *call, const Want *want, Operand *result);
Operand unique_ptr_pointer(Body *b, Operand owner);
bool is_default_deleter(const Type *type);

#endif
