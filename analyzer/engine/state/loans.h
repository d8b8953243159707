// Loans: a handle, descriptor, plan or graph goes on using a buffer that it does not own.
//
// A loan is a view of the buffer, stored in a slot of its holder. So it keeps nothing alive, and summaries
// carry it like any other store.
#ifndef GPULINT_ENGINE_STATE_LOANS_H
#define GPULINT_ENGINE_STATE_LOANS_H

#include "engine/state/frame.h"

// One of a holder's slots. `key` is the value of the argument that picks it, or NULL.
typedef struct {
    const char *name; // NULL for a slot that no later loan replaces
    Term *key;
} LoanSlot;

void loans_lend(Frame *frame, const Value *holders, LoanSlot slot, const Value *buffers, Guard guard);
// A callee has put these views into a slot.
void loans_note_stored(Frame *frame, const Value *views);
// The holders take over the loans of `sources`.
void loans_inherit(Frame *frame, const Value *holders, const Value *sources, Guard guard);
const Value *loans_recall(Frame *frame, const Value *holders, LoanSlot slot);
// What is in the slot: views, or what was there on entry. Unknown for a holder that is not followed.
const Value *loans_peek(Frame *frame, const Value *holders, LoanSlot slot);
// Whether the address is a slot with a loan that still counts.
bool loans_is_in_force(const Frame *frame, const Term *address);
// The holders do their work, which uses all that they were lent.
void loans_operate(Frame *frame, const Value *holders, Guard guard, const Step *inner);

// The holder is given a callback that releases buffers, so what it was lent is its own.
void loans_adopt(Frame *frame, Term *holder, Guard guard);

void loans_begin_capture(Frame *frame);
// Lends the graph what was used since the capture began.
void loans_end_capture(Frame *frame, const Value *graphs, Guard guard);

// After holders_find: where a getter that the program calls could still give the buffer back.
Guard loans_where_recallable(const Frame *frame, const Track *track);
// After holders_find: the first use of the buffer that may outlast the paths `among`, or NULL.
const Step *loans_lasting_use(const Frame *frame, const Track *track, Guard among);

// While a summary is written: whether every such use is a loan to a new holder that the summary has. The
// caller then sees the loan for itself, and when it ends.
bool loans_reach_caller(const Frame *frame, const Track *track);

#endif
