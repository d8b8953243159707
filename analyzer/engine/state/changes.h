// The tests by which a function remembers its earlier calls.
#ifndef GPULINT_ENGINE_STATE_CHANGES_H
#define GPULINT_ENGINE_STATE_CHANGES_H

#include "engine/state/frame.h"

// It reads something of the caller's that this function has written, as a flag for "done once" would be.
bool term_is_rewritten(const Term *term);
// It compares an argument with what was kept of an earlier one, so a call with another argument gets past.
bool term_is_test_of_change(const Term *term);
// Whether the guard has such a test.
bool frame_tests_change(const Frame *frame, Guard guard);

#endif
