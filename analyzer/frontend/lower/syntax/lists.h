// Braced lists.
#ifndef GPULINT_FRONTEND_LOWER_SYNTAX_LISTS_H
#define GPULINT_FRONTEND_LOWER_SYNTAX_LISTS_H

#include "frontend/lower/emit/body.h"

Operand lower_list(Body *b, Node *list, const Want *want);

#endif
