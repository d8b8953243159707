// Lambdas and their captures.
#ifndef GPULINT_FRONTEND_LOWER_CXX_LAMBDAS_H
#define GPULINT_FRONTEND_LOWER_CXX_LAMBDAS_H

#include "frontend/lower/emit/body.h"

Operand lower_lambda(Body *b, Node *node, const Want *want);
// The record's only `operator()`, or NULL.
Function *call_operator(Unit *unit, Record *record);
void bind_captures(Body *b);

#endif
