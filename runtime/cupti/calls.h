// The CUDA calls that CUPTI is asked to report, and where each keeps its arguments.
#ifndef GPULINT_RUNTIME_CUPTI_CALLS_H
#define GPULINT_RUNTIME_CUPTI_CALLS_H

#include "trace_format.h"

#include <cupti_callbacks.h>
#include <stddef.h>

typedef enum {
    ACTION_ACQUIRE, // first: the out-parameter; second: the size; third: a number of rows, if `second` is a
                    // pitch
    ACTION_ACQUIRE_ON_STREAM, // first: the out-parameter; second: the size; third: the stream
    ACTION_REGISTER,          // first: the pointer; second: the size
    ACTION_RELEASE,           // first: the pointer
    ACTION_COPY,              // first: the destination; second: the source; third: the direction
    ACTION_MAP,               // first: the address; second: the handle
    ACTION_UNMAP,             // first: the address; second: the size
    ACTION_SET_POOL,          // first: the attribute; second: a pointer to its value
    ACTION_TRIM,
    ACTION_RETAIN,          // first: the out-parameter
    ACTION_RESET,           // first: the device, if it is not the current one
    ACTION_CREATE_CONTEXT,  // first: the out-parameter
    ACTION_DESTROY_CONTEXT, // first: the context
    ACTION_BEGIN_CAPTURE,   // first: the stream
    ACTION_END_CAPTURE,     // first: the stream
    ACTION_RECORD_EVENT,    // first: the stream; second: the event
    ACTION_WAIT_FOR_EVENT,  // the same
    ACTION_WORK,
} Action;

enum { NO_ARGUMENT = -1 };

typedef struct {
    CUpti_CallbackDomain domain;
    CUpti_CallbackId id;
    const char *name;
    Action action;
    TraceKind kind;
    int first, second, third; // offsets in the call's struct of parameters
} WatchedCall;

const WatchedCall *watched_calls(size_t *count);

#endif
