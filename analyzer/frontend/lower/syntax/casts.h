// Conversions.
#ifndef GPULINT_FRONTEND_LOWER_SYNTAX_CASTS_H
#define GPULINT_FRONTEND_LOWER_SYNTAX_CASTS_H

#include "frontend/lower/emit/body.h"

Operand lower_cast(Body *b, Node *node, Node *operand, const Want *want);

#endif
