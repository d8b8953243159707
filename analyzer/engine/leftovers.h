// What a function leaves in its caller's reach that should not be there. Both need holders_find first.
#ifndef GPULINT_ENGINE_LEFTOVERS_H
#define GPULINT_ENGINE_LEFTOVERS_H

#include "engine/frame.h"

// Pointers that it put there, to buffers that it released.
void leftovers_find_dangling(Frame *frame);
// For `main`: buffers that globals still hold on the paths `among`.
void leftovers_find_kept(Frame *frame, Guard among);

#endif
