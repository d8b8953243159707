// Keeps conditions small. Whatever is dropped turns vague, so it can cost a finding but not make one up.
#ifndef GPULINT_ENGINE_STATE_TANGLES_H
#define GPULINT_ENGINE_STATE_TANGLES_H

#include "engine/state/frame.h"

// The test itself if it is small, else a vague stand-in, the same one each time.
Guard tangles_cut_test(Frame *frame, Guard test);
// A loss or an accuracy that was only approximated says nothing of buffers, so its test can go either way.
Guard tangles_test_of_data(Frame *frame, Guard test);
// Widens a tangled path by the paths that were cut from it, such as those that ended the process.
void tangles_loosen_path(Frame *frame);
// Drops from the path the tests of unknowns that arose from term `first` on, if that makes it smaller.
void tangles_forget_since(Frame *frame, uint32_t first);

// A vague test, the same for equal guards.
Guard tangles_stand_in(Frame *frame, Guard test);

#endif
