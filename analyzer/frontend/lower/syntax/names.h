// Names and members in expressions.
#ifndef GPULINT_FRONTEND_LOWER_SYNTAX_NAMES_H
#define GPULINT_FRONTEND_LOWER_SYNTAX_NAMES_H

#include "frontend/lower/emit/body.h"

Operand lower_name(Body *b, Node *node);
Operand lower_member(Body *b, Node *node);
// The object before the `.` or `->`, as a place.
Operand lower_member_object(Body *b, Node *member);

#endif
