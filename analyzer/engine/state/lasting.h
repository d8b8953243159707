// Lasting uses: those that may go on after the call that made them, so that no release is known to be safe.
#ifndef GPULINT_ENGINE_STATE_LASTING_H
#define GPULINT_ENGINE_STATE_LASTING_H

#include "engine/state/frame.h"

// The current instruction may keep the pointers, and all that they lead to.
void lasting_mark(Frame *frame, const Value *pointers, const Step *inner);
// Likewise for what is stored at or inside `address`, but not for the memory itself.
void lasting_mark_contents(Frame *frame, Term *address, const Step *inner);
// The current call's argument, which may be a struct that is passed by value.
void lasting_mark_argument(Frame *frame, uint32_t index);
// The callee is done with the argument when it returns, but may have copied pointers that it points to.
void lasting_mark_pointees(Frame *frame, uint32_t index);

#endif
