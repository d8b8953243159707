// A function is analysed as if the pointers that it is given led to different places. Its summary says which
// of those it relied on, so that a call which breaks that is not read by the summary.
#ifndef GPULINT_ENGINE_SUMMARY_ALIASING_H
#define GPULINT_ENGINE_SUMMARY_ALIASING_H

#include "engine/summary/binding.h"

// After the rest of the summary is written.
void aliasing_write(Saver *saver, Summary *summary);
// Whether the call makes one place of two that the callee took to differ.
bool aliasing_breaks_summary(Binding *call);

#endif
