// The work that is queued on streams, and what is known to come after each piece of it.
//
// Ordering is kept twice: where it may hold, for some answer to which streams and events are the same, and
// where it surely does. Only what cannot be ordered is a race.
#ifndef GPULINT_ENGINE_STATE_QUEUED_H
#define GPULINT_ENGINE_STATE_QUEUED_H

#include "engine/state/parties.h"

typedef enum {
    // These order work, and may be overstated.
    OP_FINISH_ALL,   // the host waits for everything, or may
    OP_FINISH,       // for `stream`
    OP_FINISH_EVENT, // for the event `subject`
    OP_RECORD,       // the event `subject` takes what `stream` holds
    OP_AWAIT,        // the later work of `stream` waits for the event `subject`
    OP_BEGIN_GROUP,
    OP_END_GROUP,
    OP_BEGIN_CAPTURE,
    // These may be left out.
    OP_END_CAPTURE,
    OP_WORK,      // uses the buffer `subject`, if any; `other` is the other end of a copy
    OP_CALLBACK,  // calls the host function `other` with `subject`
    OP_ALLOCATE,  // `subject`, in stream order
    OP_FREE,      // likewise
    OP_FREE_NOW,  // releases `subject` and, unless that is stream-ordered, waits first
    OP_UNPIN,     // releases the pinned memory `subject`
    OP_FREE_DATA, // releases the plain host memory `subject`
    OP_TAKE,      // `subject` comes out of a pool, which is `other` if an argument names it
    OP_GIVE,      // and goes back
    OP_TOUCH,     // the host reads or writes the pool's block `subject`
} OpKind;

static inline bool op_orders(OpKind kind) { return kind <= OP_BEGIN_CAPTURE; }

typedef struct {
    OpKind kind;
    Guard guard; // given that every call succeeds
    Party *stream, *subject, *other;
    Step step;
    const Loop *loop;
    uint32_t order;
    bool is_source; // of a copy: `subject` is read, and `other` written
    bool is_loose;  // of a callee's: it may happen on more paths than its guard says
} StreamOp;

typedef struct {
    Guard may, sure;
} Ordering;

typedef struct {
    const Party *party;
    bool is_event;
    Ordering after; // where the event, or the stream's next work, comes after the work
} Mark;

enum { MAX_MARKS = 8, MAX_QUEUED = 48, MAX_GROUP_STREAMS = 8 };

typedef struct {
    StreamOp op;   // its guard is where its buffer has not been released since
    Ordering done; // the host has seen it end
    Mark marks[MAX_MARKS];
    uint32_t mark_count;
    // Where its buffer has gone back to a pool.
    const Party *pool;
    Guard returned;
    Step returned_at;
    uint32_t returned_order;
} Queued;

typedef struct {
    Queued items[MAX_QUEUED];
    uint32_t count;
    Guard capturing; // where work is only being recorded
    const Party *group[MAX_GROUP_STREAMS];
    uint32_t group_count, group_depth;
} Queue;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable to declare
#define EACH_QUEUED(work, queue)                                                                             \
    for (Queued *work = (queue)->items; (work) < (queue)->items + (queue)->count; (work)++)
// NOLINTEND(bugprone-macro-parentheses)

// Where what is queued on `stream` now would come after the work; with no stream, what the host does now.
Ordering queued_precedes(const Frame *frame, const Queued *work, const Party *stream);
// Applies only what the operation orders.
void queue_order(const Frame *frame, Queue *queue, const StreamOp *op);
// Applies all of it.
void queue_apply(const Frame *frame, Queue *queue, const StreamOp *op);

#endif
