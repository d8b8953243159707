// What a modelled call does to streams and to the work that is queued on them.
#ifndef GPULINT_MODEL_QUEUEING_H
#define GPULINT_MODEL_QUEUEING_H

#include "model/model.h"

typedef enum {
    QUEUEING_NONE,
    QUEUEING_CREATE, // makes the stream or event `subject`; bit 0 of `other` is set for a non-blocking stream
    QUEUEING_WORK,   // uses `subject`, or copies `other` to it; with no subject every argument
    QUEUEING_LAUNCH, // uses what the pointers in the array `subject` point to
    QUEUEING_CALLBACK, // calls the host function `other` with `subject`
    QUEUEING_ALLOCATE, // `subject` exists from this point of the stream on
    QUEUEING_FREE,     // and ends at this one
    QUEUEING_FREE_NOW, // waits for the device and releases `subject`; for stream-ordered memory it does not
                       // wait
    QUEUEING_UNPIN,    // releases or unregisters the pinned memory `subject`, with no promise to wait
    QUEUEING_RECORD,   // the event `subject` takes what the stream holds
    QUEUEING_AWAIT,    // the stream's later work waits for the event `subject`
    QUEUEING_FINISH,   // the host waits for the stream
    QUEUEING_FINISH_EVENT, // or for the event `subject`
    QUEUEING_FINISH_ALL,   // or, as far as is known, for anything
    QUEUEING_BEGIN_GROUP,
    QUEUEING_END_GROUP, // the streams that were given work since the beginning wait for each other
} QueueingKind;

struct Queueing {
    QueueingKind kind;
    ModelPlace subject, other;
    ModelPlace stream;    // MODEL_NOWHERE for the default stream
    ModelPlace handle;    // or the stream is the one that this was lent
    ModelPlace direction; // of a copy: the host does not wait where this says "device to device"
    bool waits;           // of work: the host then waits for the stream
    bool is_query;        // it has waited only if it succeeds
};

// The slot in which a handle keeps its stream.
#define QUEUEING_STREAM_SLOT "stream"

#endif
