// Lowers an expression, from any folder.
#ifndef GPULINT_FRONTEND_LOWER_EMIT_DESCENT_H
#define GPULINT_FRONTEND_LOWER_EMIT_DESCENT_H

#include "frontend/lower/emit/body.h"

// `want` may be NULL.
Operand lower_expression(Body *b, Node *node, const Want *want);
IrId lower_value(Body *b, Node *node);
IrId lower_address(Body *b, Node *node);
void lower_into(Body *b, Node *node, const Want *want);
void lower_effects(Body *b, Node *node);
Operand lower_assignment(Body *b, Operand target, Node *value, IrSpan span);

#endif
