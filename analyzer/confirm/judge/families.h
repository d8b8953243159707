// Relates the models' families of buffers to the kinds that the tracker records.
#ifndef GPULINT_CONFIRM_JUDGE_FAMILIES_H
#define GPULINT_CONFIRM_JUDGE_FAMILIES_H

#include "confirm/traces/execution.h"

// Whether what a stack acquired can be a buffer of the acquisition's family.
bool family_admits(const Acquisition *acquisition, TraceKind kind, const Stack *stack);

#endif
