// Lowers `try` and its handlers.
#ifndef GPULINT_FRONTEND_LOWER_SYNTAX_HANDLERS_H
#define GPULINT_FRONTEND_LOWER_SYNTAX_HANDLERS_H

#include "frontend/lower/emit/body.h"

void lower_try(Body *b, Node *node);

#endif
