// Stream operations. Models and summaries both act through these, which raise `on_stream`, bring the queue up
// to date and keep a log for the summary. In a program that cannot race they do nothing.
#ifndef GPULINT_ENGINE_STATE_STREAMS_H
#define GPULINT_ENGINE_STATE_STREAMS_H

#include "engine/state/queued.h"

enum { MAX_LOGGED = 96, MAX_DEFERRED = 16 };

typedef struct Streams {
    Parties parties;
    Queue queue;
    StreamOp log[MAX_LOGGED];
    // What a callee's summary does to pools' blocks and to host memory. It counts as coming after its log.
    StreamOp deferred[MAX_DEFERRED];
    uint32_t log_count, deferred_count;
    bool has_taken;           // some block has come out of a pool
    uint32_t callers_buffers; // the logged pieces of work on them
    Guard path, successes;    // the latest answer of streams_successes
} Streams;

// NULL in a program that cannot race.
Streams *streams_of(Frame *frame);
Party *streams_party(Frame *frame, Term *term);
// The stream that a value names: a handle's slot is read as its stream, and 0 as the function's default
// stream.
Party *streams_stream(Frame *frame, Term *term);
// A handle's slot shows a default stream and one that is not followed alike, as null. This makes both
// unknown.
const Value *streams_in_slot(Frame *frame, const Value *contents);
// The buffer that the pointer leads into, or NULL if work on that cannot matter.
Party *streams_buffer(Frame *frame, Term *pointer);
// The paths on which every call succeeds, without their tests of statuses.
Guard streams_successes(Frame *frame, Guard guard);

// The guard is within the current path, and `op.step.inner` is where in a callee it happens.
void streams_perform(Frame *frame, StreamOp op);
// Code that is not followed runs, and may wait for anything.
void streams_note_unknown_code(Frame *frame);
// A buffer is used or released. Only the release's guard is absolute.
void streams_note_use(Frame *frame, Term *buffer, Guard guard, const Step *inner);
void streams_note_release(Frame *frame, Term *pointer, const Family *family, Guard guard, const Step *inner);
// After a callee's summary.
void streams_flush(Frame *frame);

#endif
