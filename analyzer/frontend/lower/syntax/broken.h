// Expressions that clang could not check.
#ifndef GPULINT_FRONTEND_LOWER_SYNTAX_BROKEN_H
#define GPULINT_FRONTEND_LOWER_SYNTAX_BROKEN_H

#include "frontend/lower/emit/body.h"

Operand lower_broken(Body *b, Node *node, const Want *want);

#endif
