// Lowers code that the parser dropped.
#ifndef GPULINT_FRONTEND_LOWER_RECOVERY_REREAD_H
#define GPULINT_FRONTEND_LOWER_RECOVERY_REREAD_H

#include "frontend/lower/emit/body.h"

// These lower simple code from its text. They return false, having added no reachable code, if it is not
// simple.
bool reread_expression(Body *b, Range range, const Want *want, Operand *result);
bool reread_statement(Body *b, Range range);

#endif
