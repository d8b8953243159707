// Tells when a buffer of a finding's own site was lost, but not in the way that the finding says.
#ifndef GPULINT_CONFIRM_JUDGE_CONDITIONS_H
#define GPULINT_CONFIRM_JUDGE_CONDITIONS_H

#include "confirm/traces/execution.h"

// The finding needs a call to fail, and none did once the first of these lost buffers was acquired.
bool lacks_failed_call(const Execution *run, const Finding *finding, const Origin *lost);

// The finding needs a call to fail, and one did then, in the finding's own function.
bool saw_failed_call(const Finding *finding, const Origin *lost);

// The finding blames a destructor that seems never to have run: it released nothing, and a buffer that the
// same constructor acquired is among the `unexplained` origins too.
bool lacks_destruction(const Execution *run, const Finding *finding, const Origin *lost,
                       const GPtrArray *unexplained);

// Whether a global's destructor may have released these buffers unseen. By then the static runtime has
// unloaded, and refuses the call before CUPTI hears of it.
bool may_be_released_unseen(const Origin *lost);

#endif
