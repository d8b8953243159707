// Runs the current call by the callee's summary.
#ifndef GPULINT_ENGINE_EXECUTE_CALL_SUMMARY_H
#define GPULINT_ENGINE_EXECUTE_CALL_SUMMARY_H

#include "engine/state/frame.h"

void call_by_summary(Frame *frame, const Summary *summary);

#endif
