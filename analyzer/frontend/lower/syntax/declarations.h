// Declarations of variables.
#ifndef GPULINT_FRONTEND_LOWER_SYNTAX_DECLARATIONS_H
#define GPULINT_FRONTEND_LOWER_SYNTAX_DECLARATIONS_H

#include "frontend/lower/emit/body.h"

void lower_declaration(Body *b, Node *declaration);
// Declares the variable with the given initial value.
void declare_with(Body *b, Node *declaration, Operand value);
void initialize_global(Body *b, CXCursor variable);

#endif
