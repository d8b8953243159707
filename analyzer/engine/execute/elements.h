// What a function does to a container as a whole (link/containers.h).
#ifndef GPULINT_ENGINE_EXECUTE_ELEMENTS_H
#define GPULINT_ENGINE_EXECUTE_ELEMENTS_H

#include "engine/state/frame.h"

// A function that releases elements is taken to empty each container whose length or array it reads. One that
// passes them to unknown code gives up on it.
void elements_note_read(Frame *frame, const Value *addresses);
// A length of zero, or a null head, drops whatever is still there. Any other change but an increment leaves
// the rest unknown.
void elements_note_length(Frame *frame, Term *address, const Value *length, Guard guard);

#endif
