// Statements other than loops.
#ifndef GPULINT_FRONTEND_LOWER_SYNTAX_STATEMENTS_H
#define GPULINT_FRONTEND_LOWER_SYNTAX_STATEMENTS_H

#include "frontend/lower/emit/body.h"

void lower_statement(Body *b, Node *node);
// A statement with a scope of its own.
void lower_substatement(Body *b, Node *node);
// The statements of a block, whose scope is left open. The value of the last goes to `want`, if any.
void lower_statements(Body *b, Node *block, const Want *want);
// The condition of a statement.
void lower_test(Body *b, Node *node, IrId then, IrId otherwise);

#endif
