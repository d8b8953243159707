// Finds the statements that the parser dropped.
#ifndef GPULINT_FRONTEND_LOWER_RECOVERY_DAMAGE_H
#define GPULINT_FRONTEND_LOWER_RECOVERY_DAMAGE_H

#include "frontend/lower/emit/body.h"

void begin_damage_check(Body *b, CXCursor definition);
void report_damage(Body *b, const char *subject, IrSpan name);
// Accounts for the text before the node, which the parser dropped if it is more than punctuation.
void check_text_before(Body *b, const Node *node);
// Accounts for the text before the node's last character.
void check_text_inside(Body *b, const Node *node);
// Marks the text up to the node's end, or its start, as accounted for.
void cover_node(Body *b, const Node *node);
void cover_start(Body *b, const Node *node);
// For an empty statement that stands in for one that the parser dropped.
void check_empty_statement(Body *b, const Node *node);
// For a variable with no initializer in the tree. Returns whether its text has one.
bool check_initializer(Body *b, const Node *declaration, const Want *want);

#endif
