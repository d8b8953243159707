// Loops.
#ifndef GPULINT_FRONTEND_LOWER_SYNTAX_LOOPS_H
#define GPULINT_FRONTEND_LOWER_SYNTAX_LOOPS_H

#include "frontend/lower/emit/body.h"

void lower_while(Body *b, Node *node);
void lower_do(Body *b, Node *node);
void lower_for(Body *b, Node *node);
void lower_range_for(Body *b, Node *node);

#endif
