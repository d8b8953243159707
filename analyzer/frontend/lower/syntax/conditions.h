// Expressions that pick a path.
#ifndef GPULINT_FRONTEND_LOWER_SYNTAX_CONDITIONS_H
#define GPULINT_FRONTEND_LOWER_SYNTAX_CONDITIONS_H

#include "frontend/lower/emit/body.h"

void lower_condition(Body *b, Node *node, IrId then, IrId otherwise);
Operand lower_logical(Body *b, Node *node, const Want *want);
Operand lower_conditional(Body *b, Node *node, const Want *want);
Operand lower_elvis(Body *b, Node *node, const Want *want);

#endif
