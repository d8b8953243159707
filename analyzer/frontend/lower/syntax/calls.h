// Call expressions and launches.
#ifndef GPULINT_FRONTEND_LOWER_SYNTAX_CALLS_H
#define GPULINT_FRONTEND_LOWER_SYNTAX_CALLS_H

#include "frontend/lower/emit/body.h"

Operand lower_call(Body *b, Node *node, const Want *want);
// A call that clang could not check: the node's first child names the callee.
Operand lower_unchecked_call(Body *b, Node *node, const Want *want);
bool names_function(Body *b, Node *node);
// The one function that a name with overloads can mean, or else one that is known only by the name.
Function *resolve_overloads(Body *b, Node *name, int argument_count);
// The first argument of `__builtin_expect` and its like; else NULL.
Node *hinted_value(Body *b, Node *node);

#endif
