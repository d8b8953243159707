// Gives up on code that cannot be lowered.
#ifndef GPULINT_FRONTEND_LOWER_RECOVERY_LOST_H
#define GPULINT_FRONTEND_LOWER_RECOVERY_LOST_H

#include "frontend/lower/emit/body.h"

// Gives up on the node: whatever it names becomes unknown. Returns an opaque value.
Operand lose_node(Body *b, Node *node);
// Gives up on a stretch of text.
void lose_text(Body *b, Range range);
// Whether the text, or a macro that it uses, has one of the tokens, which are separated by spaces.
bool text_has_any(Body *b, Range range, const char *tokens);
// What the name means here if it is a variable or a field of `this`; else it has the id IR_NONE.
Operand find_variable(Body *b, const char *name);
bool is_own_method(Body *b, const char *name);
void note_damage(Body *b, Range range);
// Raises `nesting`, which the caller lowers again. Past the limit it loses the node and returns false.
bool enter_nested(Body *b, Node *node);

#endif
