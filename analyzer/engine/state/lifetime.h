// The events of a buffer's life. Models and summaries both act through these, which raise events.
// Guards are within the current path, and `inner` is where in a callee the event happens.
#ifndef GPULINT_ENGINE_STATE_LIFETIME_H
#define GPULINT_ENGINE_STATE_LIFETIME_H

#include "engine/state/tracks.h"

void lifetime_use(Frame *frame, const Value *pointers, Guard guard, const Step *inner);
void lifetime_release(Frame *frame, const Value *pointers, Guard guard, const Release *release);

void lifetime_note_copy(Frame *frame, const Value *targets, const Value *source, bool is_gpu_copy);
// After a call: finds the objects since track `first` that it made as copies, and the sources that it
// consumed.
void lifetime_note_moves(Frame *frame, uint32_t first);
void lifetime_reset_device(Frame *frame, Guard guard);
void lifetime_trim_pool(Frame *frame, Guard guard, const Step *inner);

bool effect_accepts(const Effect *release, const Family *family);

// Whether releasing the pointer releases a buffer that is followed: one of this function's, or the caller's.
static inline bool release_is_whole(const Term *pointer) {
    return pointer->kind == TERM_OBJECT || (pointer->kind != TERM_FIELD && term_is_provided(pointer->root));
}

#endif
