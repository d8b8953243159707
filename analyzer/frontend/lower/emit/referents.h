// What a declaration means inside the function.
#ifndef GPULINT_FRONTEND_LOWER_EMIT_REFERENTS_H
#define GPULINT_FRONTEND_LOWER_EMIT_REFERENTS_H

#include "frontend/lower/emit/body.h"

Operand function_operand(Body *b, Function *function);
Operand declaration_operand(Body *b, CXCursor declaration);
// `*this`, also from within a lambda; opaque outside a method.
Operand this_object(Body *b);
Field *own_field(Body *b, CXCursor field);

#endif
