// Which streams are being captured. No CUDA call is allowed inside a callback, so this is worked out: a
// stream begins a capture, and another joins it by waiting for an event that was recorded in it.
#ifndef GPULINT_RUNTIME_CUPTI_CAPTURES_H
#define GPULINT_RUNTIME_CUPTI_CAPTURES_H

#include <stdbool.h>
#include <stdint.h>

// A stream's key is its handle, except that each thread has a default stream of its own. `call` is the name
// of the call that was given the handle.
uint64_t captures_stream_key(uint64_t handle, const char *call);

// These may be repeated, as for a runtime call and the driver's call under it.
void captures_begin(uint64_t stream);
void captures_end(uint64_t stream);
void captures_record_event(uint64_t event, uint64_t stream);
void captures_wait_for_event(uint64_t stream, uint64_t event);

bool captures_include(uint64_t stream);

#endif
