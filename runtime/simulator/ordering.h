// The order that CUDA promises among the simulated calls. All work is done at once, so nothing really races;
// a call that could on a device is reported to the tracker. Every function is thread-safe.
#ifndef GPULINT_RUNTIME_SIMULATOR_ORDERING_H
#define GPULINT_RUNTIME_SIMULATOR_ORDERING_H

#include <stdbool.h>

// Streams and events are given by their handles.
void ordering_create_stream(const void *stream, unsigned flags);
void ordering_destroy_stream(const void *stream);
void ordering_record(const void *event, const void *stream);
void ordering_await(const void *stream, const void *event);
void ordering_destroy_event(const void *event);

// The host waits.
void ordering_finish(const void *stream);
void ordering_finish_event(const void *event);
void ordering_finish_all(void);

// Work on the buffers that these point into. `from` is NULL for a fill, and both are for a kernel.
void ordering_queue(const void *stream, const void *to, const void *from);
void ordering_allocate(const void *stream, const void *buffer);
// Before a release: in stream order, or by the host.
void ordering_free(const void *stream, const void *buffer);
void ordering_free_now(const void *buffer);

// Around a stream's host function.
void ordering_enter_callback(const void *stream);
void ordering_leave_callback(void);

#endif
