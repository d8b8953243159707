// Turns a function's final state into its contract: what its callers need to know of counted objects and of
// containers, and nothing of their insides. After holders_find at the function's end, and in this order.
#ifndef GPULINT_ENGINE_SUMMARY_CONTRACT_H
#define GPULINT_ENGINE_SUMMARY_CONTRACT_H

#include "engine/state/frame.h"

// A function that decrements the count of the caller's object, and destroys it at the last, releases one
// reference.
void contract_settle_drops(Frame *frame);
// The same where a callee destroys it. This comes before the owner table's records, which are that callee's.
void contract_settle_passing_drops(Frame *frame);
// A container's array is taken to grow each time, and to do so without fail, so that callers need not tell
// when.
void contract_settle_growth(Frame *frame);
// What is left in an enclosure (state/enclosure.h) is its owner's.
void contract_enclose(Frame *frame);
// A result or an output that is always owned is one new reference, whichever object that is to.
void contract_settle_results(Frame *frame);
// The container's contents are one object, however many additions made them.
void contract_merge_contents(Frame *frame);

// As holders_find, after a change. What was in reach only through something that is now enclosed goes with
// that.
void contract_find_holders(Frame *frame);
// The reference at the track goes to a place that the summary says no more of.
void contract_spend(Frame *frame, Track *reference, Guard guard, Step step);

#endif
