// Expressions, by their kind.
#ifndef GPULINT_FRONTEND_LOWER_SYNTAX_EXPRESSIONS_H
#define GPULINT_FRONTEND_LOWER_SYNTAX_EXPRESSIONS_H

#include "frontend/lower/emit/body.h"

// What lower_expression comes to. `want` may be NULL.
Operand lower_any_expression(Body *b, Node *node, const Want *want);
Operand lower_unexposed_leaf(Body *b, Node *node);

#endif
