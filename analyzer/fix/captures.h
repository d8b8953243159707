// Whether a function may run while a stream is being captured. Its work is then recorded in a graph, which
// goes on using the function's buffers after it returns.
#ifndef GPULINT_FIX_CAPTURES_H
#define GPULINT_FIX_CAPTURES_H

#include "fix/paths.h"

// A call that begins a capture during which `function` may be called; else line 0.
Location find_enclosing_capture(const Program *program, const Function *function);

#endif
