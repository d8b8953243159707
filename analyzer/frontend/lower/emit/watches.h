// Unknown code that was given a lambda, or the address of a variable, may be a scope guard. It can then
// release what the variables hold when their lives end, though they held nothing when it was set up.
#ifndef GPULINT_FRONTEND_LOWER_EMIT_WATCHES_H
#define GPULINT_FRONTEND_LOWER_EMIT_WATCHES_H

#include "frontend/lower/emit/body.h"

// Has what `value` leads to given up on wherever a variable that is now in scope ends.
void watch(Body *b, IrId value, IrSpan span);
void watch_if_closure(Body *b, Operand operand, IrSpan span);
void emit_watches(Body *b);

#endif
