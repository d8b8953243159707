// The CUDA runtime's errors, devices, streams and events.
#include "simulator/memory.h"
#include "simulator/ordering.h"
#include "simulator/simulator.h"

#include <stdio.h>
#include <string.h>

#define CALL(name, ...) STAND_IN(cudaError_t, name, (__VA_ARGS__))

static _Thread_local cudaError_t last_error;

int runtime_result(int status) {
    if (status != cudaSuccess) last_error = (cudaError_t)status;
    return status;
}

CALL(cudaPeekAtLastError, void) { return last_error; }

CALL(cudaGetLastError, void) {
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

static const char *describe(cudaError_t status, bool by_name) {
    switch (status) {
    case cudaSuccess: return by_name ? "cudaSuccess" : "no error";
    case cudaErrorInvalidValue: return by_name ? "cudaErrorInvalidValue" : "invalid argument";
    case cudaErrorMemoryAllocation: return by_name ? "cudaErrorMemoryAllocation" : "out of memory";
    case cudaErrorInvalidDevice: return by_name ? "cudaErrorInvalidDevice" : "no such device";
    case cudaErrorHostMemoryAlreadyRegistered:
        return by_name ? "cudaErrorHostMemoryAlreadyRegistered" : "the range is registered already";
    case cudaErrorHostMemoryNotRegistered:
        return by_name ? "cudaErrorHostMemoryNotRegistered" : "the memory is not registered";
    case cudaErrorNotSupported:
        return by_name ? "cudaErrorNotSupported" : "not supported by gpulint's simulator";
    default: return by_name ? "cudaErrorUnknown" : "unknown error";
    }
}

STAND_IN(const char *, cudaGetErrorName, (cudaError_t status)) { return describe(status, true); }
STAND_IN(const char *, cudaGetErrorString, (cudaError_t status)) { return describe(status, false); }

// ---- Devices

static cudaError_t answer(int *result, int value) {
    if (!result) return runtime_result(cudaErrorInvalidValue);
    *result = value;
    return cudaSuccess;
}

CALL(cudaGetDeviceCount, int *count) { return answer(count, device_count()); }
CALL(cudaGetDevice, int *device) { return answer(device, device_current()); }
CALL(cudaSetDevice, int device) { return runtime_result(device_select(device)); }
CALL(cudaDriverGetVersion, int *version) { return answer(version, CUDART_VERSION); }
CALL(cudaRuntimeGetVersion, int *version) { return answer(version, CUDART_VERSION); }
CALL(cudaDeviceCanAccessPeer, int *result, int device, int peer) { return answer(result, device != peer); }
CALL(cudaDeviceEnablePeerAccess, int peer, unsigned flags) { return cudaSuccess; }
CALL(cudaSetDeviceFlags, unsigned flags) { return cudaSuccess; }
CALL(cudaDeviceSetLimit, enum cudaLimit limit, size_t value) { return cudaSuccess; }
CALL(cudaDeviceSetCacheConfig, enum cudaFuncCache configuration) { return cudaSuccess; }

CALL(cudaDeviceReset, void) {
    ordering_finish_all();
    memory_free_context(context_primary(device_current()));
    return cudaSuccess;
}

CALL(cudaDeviceSynchronize, void) {
    ordering_finish_all();
    device_synchronise();
    return cudaSuccess;
}

// ---- Streams and events

static cudaError_t create(void *result) {
    if (!result) return runtime_result(cudaErrorInvalidValue);
    uintptr_t handle = simulated_handle();
    memcpy(result, &handle, sizeof handle);
    return cudaSuccess;
}

CALL(cudaStreamCreate, cudaStream_t *result) { return cudaStreamCreateWithFlags(result, 0); }
CALL(cudaStreamCreateWithFlags, cudaStream_t *result, unsigned flags) {
    cudaError_t status = create((void *)result);
    if (status == cudaSuccess) ordering_create_stream(*result, flags);
    return status;
}
CALL(cudaStreamCreateWithPriority, cudaStream_t *result, unsigned flags, int priority) {
    return cudaStreamCreateWithFlags(result, flags);
}
CALL(cudaStreamDestroy, cudaStream_t stream) {
    ordering_destroy_stream(stream);
    return cudaSuccess;
}
CALL(cudaStreamQuery, cudaStream_t stream) {
    ordering_finish(stream);
    return cudaSuccess;
}
CALL(cudaStreamSynchronize, cudaStream_t stream) {
    device_synchronise();
    return cudaStreamQuery(stream);
}
CALL(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    ordering_await(stream, event);
    return cudaSuccess;
}
CALL(cudaEventCreate, cudaEvent_t *result) { return create((void *)result); }
CALL(cudaEventCreateWithFlags, cudaEvent_t *result, unsigned flags) { return create((void *)result); }
CALL(cudaEventDestroy, cudaEvent_t event) {
    ordering_destroy_event(event);
    return cudaSuccess;
}
CALL(cudaEventRecord, cudaEvent_t event, cudaStream_t stream) {
    ordering_record(event, stream);
    return cudaSuccess;
}
CALL(cudaEventQuery, cudaEvent_t event) {
    ordering_finish_event(event);
    return cudaSuccess;
}
CALL(cudaEventSynchronize, cudaEvent_t event) {
    device_synchronise();
    return cudaEventQuery(event);
}

CALL(cudaDeviceGetStreamPriorityRange, int *least, int *greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = 0;
    return cudaSuccess;
}

// Capture is not simulated, so none is ever going on.
CALL(cudaStreamIsCapturing, cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    if (!status) return runtime_result(cudaErrorInvalidValue);
    *status = cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

// No work is timed. One millisecond keeps a program from dividing by zero.
CALL(cudaEventElapsedTime, float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    *milliseconds = 1;
    return cudaSuccess;
}

CALL(cudaLaunchHostFunc, cudaStream_t stream, cudaHostFn_t function, void *argument) {
    ordering_enter_callback(stream);
    function(argument);
    ordering_leave_callback();
    return cudaSuccess;
}

CALL(cudaStreamAddCallback, cudaStream_t stream, cudaStreamCallback_t function, void *argument,
     unsigned flags) {
    ordering_enter_callback(stream);
    function(stream, cudaSuccess, argument);
    ordering_leave_callback();
    return cudaSuccess;
}

CALL(cudaEventRecordWithFlags, cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    return cudaEventRecord(event, stream);
}

ALSO_NAMED(cudaStreamAddCallback, _ptsz);
ALSO_NAMED(cudaEventRecordWithFlags, _ptsz);
ALSO_NAMED(cudaStreamIsCapturing, _ptsz);
ALSO_NAMED(cudaStreamQuery, _ptsz);
ALSO_NAMED(cudaStreamSynchronize, _ptsz);
ALSO_NAMED(cudaStreamWaitEvent, _ptsz);
ALSO_NAMED(cudaEventRecord, _ptsz);
ALSO_NAMED(cudaLaunchHostFunc, _ptsz);
