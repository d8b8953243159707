// Chooses the line that stands for each stack's buffers: the one that tells them apart from the others.
#ifndef GPULINT_CONFIRM_TRACES_USER_LINES_H
#define GPULINT_CONFIRM_TRACES_USER_LINES_H

#include "confirm/traces/execution.h"

// Sets `user_line` in each stack that acquired a buffer. The stacks must have their frames.
void user_lines_assign(Execution *run);

#endif
