// The paths that exceptions take. They are followed only towards a handler that lets the program carry on;
// any other exception ends the process, and so loses nothing.
//
// A function that may throw is lowered a second time, as its throwing twin: each `throw` returns, and each
// return halts. A call under such a handler runs either the function, or the twin and then the way to the
// handler. So a summary needs no second kind of exit.
#ifndef GPULINT_FRONTEND_LOWER_EMIT_UNWINDING_H
#define GPULINT_FRONTEND_LOWER_EMIT_UNWINDING_H

#include "frontend/lower/emit/body.h"

// Ends the block with an exception.
void emit_throw(Body *b, IrSpan span);
// For a call that is about to be emitted: adds the path on which it throws.
void emit_throwing_call(Body *b, Function *function, IrInstruction call, const IrArgument *arguments);

#endif
