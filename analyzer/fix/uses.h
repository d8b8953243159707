// Whether a call's use of a pointer ends with it, judged from the IR alone, for code that was not analysed.
#ifndef GPULINT_FIX_USES_H
#define GPULINT_FIX_USES_H

#include "engine/link/program.h"

// The call only reads or writes through its arguments, or prints them.
bool model_only_uses(const Model *model);

// Likewise, for a launch or a call that reaches no body. A release counts as an end too.
bool call_ends_use(const Function *caller, const IrInstruction *call, IrId index);

#endif
