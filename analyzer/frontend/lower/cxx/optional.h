// std::optional.
#ifndef GPULINT_FRONTEND_LOWER_CXX_OPTIONAL_H
#define GPULINT_FRONTEND_LOWER_CXX_OPTIONAL_H

#include "frontend/lower/emit/invocations.h"

// Those that return a bool return false, having emitted nothing, for what they do not know.

void optional_special(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span);
bool lower_optional_constructor(Body *b, const Call *call);
bool lower_optional_method(Body *b, const Call *call, Operand *result);
Operand lower_make_optional(Body *b, const Call *call, const Want *want);

#endif
