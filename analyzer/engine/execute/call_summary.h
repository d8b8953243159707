// Runs the current call by the callee's summary.
#ifndef GPULINT_ENGINE_EXECUTE_CALL_SUMMARY_H
#define GPULINT_ENGINE_EXECUTE_CALL_SUMMARY_H

#include "engine/state/frame.h"

// Does nothing, and returns false, if the arguments overlap in a way that the summary does not allow for.
bool call_by_summary(Frame *frame, const Summary *summary);

#endif
