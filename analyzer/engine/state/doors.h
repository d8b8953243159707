// The two ways in which a live buffer leaves the analysis: an owner takes it, or it is given up on with a
// reason. Either way it is never called lost, and in the second it is listed as not followed.
//
// The doors take all that a pointer leads to. Guards are absolute: the current path is not added to them.
#ifndef GPULINT_ENGINE_STATE_DOORS_H
#define GPULINT_ENGINE_STATE_DOORS_H

#include "engine/state/frame.h"

// The cause of a handover.
#define HANDED_OVER ((Cause){0})
// It may have been released or kept.
static inline Cause because(Reason reason) { return (Cause){.reason = reason}; }
static inline Cause on_loan(Reason reason) { return (Cause){.reason = reason, .is_loan = true}; }

void hand_over(Frame *frame, Term *pointer, Guard guard);
void give_up(Frame *frame, Term *pointer, Guard guard, Cause cause);
void give_up_value(Frame *frame, const Value *pointers, Guard guard, Cause cause);
// What is stored at or inside `address`, but not the memory itself.
void give_up_contents(Frame *frame, Term *address, Guard guard, Cause cause);
// Likewise on every path, for when the conditions are what cannot be afforded.
void give_up_all_contents(Frame *frame, Term *address, Cause cause);

// Records why the buffer cannot be judged on these paths, and goes on following it and all that it leads to.
void give_up_judging(Frame *frame, Track *track, Guard guard, Cause cause);
// A loop releases the elements that `unknown` stands for. What they lead to is given up on.
void hand_over_swept(Frame *frame, Term *unknown, Guard guard);
// Only the object, and not what it leads to: for one that comes from a callee, or that a reset ends.
void doors_restore(Frame *frame, Track *track, Guard guard, Cause cause);
// Gives up on the pointers that did not fit in their values.
void doors_flush(Frame *frame);

// The first give-up on those of the paths `among` where the buffer is neither released nor handed over; or
// NULL.
const GiveUp *track_give_up(const Frame *frame, const Track *track, Guard among);

#endif
