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
// Whether a macro of this name, from a missing header, is likely to run its argument when the scope ends.
bool is_deferring_name(const char *name);
void note_damage(Body *b, Range range);
// Raises `nesting`, which the caller lowers again. Past the limit it loses the node and returns false.
bool enter_nested(Body *b, Node *node);

#endif
