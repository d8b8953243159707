// Turns CUDA's statuses into what the trace says, so that its reader needs no CUDA header.
#include "tracker/outcome.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>

void outcome_check_driver(const Call *call, int status) {
    static atomic_bool was_noted;
    bool has_no_gpu = status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary ||
                      status == cudaErrorNoDevice || status == cudaErrorSystemDriverMismatch;
    if (call->is_tracked && has_no_gpu && !atomic_exchange(&was_noted, true))
        tracker_notice(NOTICE_NO_DRIVER, status, call->name);
}

void outcome_failed(Call *call, int status, TraceKind kind, int device, uint64_t bytes) {
    uint8_t flags = status == cudaErrorMemoryAllocation ? EVENT_OUT_OF_MEMORY : 0;
    tracker_record(call, (TraceRecord){RECORD_FAILED, kind, flags, (uint8_t)device,
                                       .address = (uint64_t)status, .bytes = bytes});
    outcome_check_driver(call, status);
}

int outcome_of_work(Call *call, int status) {
    call->flags = 0; // an earlier record has counted the call
    if (status != cudaSuccess) outcome_failed(call, status, KIND_DEVICE, 0, 0);
    return status;
}

// Other failures, such as the runtime unloading at exit or an earlier kernel's fault, are no fault of the
// call.
void outcome_of_release(Call *call, int status, uint64_t address) {
    if (address && (status == cudaErrorInvalidValue || status == cudaErrorInvalidDevicePointer))
        tracker_record(call, (TraceRecord){RECORD_REFUSED, .address = address});
    outcome_check_driver(call, status);
}

TraceRecord outcome_copy_record(uint64_t destination, uint64_t source, int direction) {
    bool to_host = direction == cudaMemcpyDeviceToHost || direction == cudaMemcpyHostToHost;
    bool from_host = direction == cudaMemcpyHostToDevice || direction == cudaMemcpyHostToHost;
    uint8_t flags = (to_host ? EVENT_TO_HOST : 0) | (from_host ? EVENT_FROM_HOST : 0);
    return (TraceRecord){RECORD_USE, KIND_DEVICE, flags, .address = destination, .bytes = source};
}
