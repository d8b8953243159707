// The CUDA runtime's errors, devices, streams and events.
#include "simulator/memory.h"
#include "simulator/simulator.h"

#include <stdio.h>
#include <string.h>

#define CALL(name, ...) STAND_IN(cudaError_t, name, (__VA_ARGS__))

// What the simulated device says of itself, for programs that size their launches by it.
enum {
    MAJOR = 8,
    PROCESSORS = 64,
    WARP = 32,
    BLOCK_THREADS = 1024,
    PROCESSOR_THREADS = 2048,
    SHARED_BYTES = 49152
};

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

// Before CUDA 13 the header renames this call, and the stand-in with it.
CALL(cudaGetDeviceProperties, struct cudaDeviceProp *result, int device) {
    if (device < 0 || device >= device_count()) return runtime_result(cudaErrorInvalidDevice);
    *result = (struct cudaDeviceProp){.name = "gpulint simulated device",
                                      .major = MAJOR,
                                      .multiProcessorCount = PROCESSORS,
                                      .warpSize = WARP,
                                      .maxThreadsPerBlock = BLOCK_THREADS,
                                      .maxThreadsPerMultiProcessor = PROCESSOR_THREADS,
                                      .maxThreadsDim = {BLOCK_THREADS, BLOCK_THREADS, 64},
                                      .maxGridSize = {INT32_MAX, UINT16_MAX, UINT16_MAX},
                                      .sharedMemPerBlock = SHARED_BYTES,
                                      .unifiedAddressing = 1,
                                      .managedMemory = 1,
                                      .canMapHostMemory = 1};
    device_memory(NULL, &result->totalGlobalMem);
    return cudaSuccess;
}

CALL(cudaDeviceGetAttribute, int *result, enum cudaDeviceAttr attribute, int device) {
    switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor: return answer(result, MAJOR);
    case cudaDevAttrMultiProcessorCount: return answer(result, PROCESSORS);
    case cudaDevAttrWarpSize: return answer(result, WARP);
    case cudaDevAttrMaxThreadsPerBlock: return answer(result, BLOCK_THREADS);
    case cudaDevAttrMaxThreadsPerMultiProcessor: return answer(result, PROCESSOR_THREADS);
    case cudaDevAttrMaxSharedMemoryPerBlock: return answer(result, SHARED_BYTES);
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrMemoryPoolsSupported: return answer(result, 1);
    default: return answer(result, 0);
    }
}

CALL(cudaDeviceReset, void) {
    memory_free_context(context_primary(device_current()));
    return cudaSuccess;
}

CALL(cudaDeviceSynchronize, void) {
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

CALL(cudaStreamCreate, cudaStream_t *result) { return create((void *)result); }
CALL(cudaStreamCreateWithFlags, cudaStream_t *result, unsigned flags) { return create((void *)result); }
CALL(cudaStreamCreateWithPriority, cudaStream_t *result, unsigned flags, int priority) {
    return create((void *)result);
}
CALL(cudaStreamDestroy, cudaStream_t stream) { return cudaSuccess; }
CALL(cudaStreamQuery, cudaStream_t stream) { return cudaSuccess; }
CALL(cudaStreamSynchronize, cudaStream_t stream) { return cudaDeviceSynchronize(); }
CALL(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event, unsigned flags) { return cudaSuccess; }
CALL(cudaEventCreate, cudaEvent_t *result) { return create((void *)result); }
CALL(cudaEventCreateWithFlags, cudaEvent_t *result, unsigned flags) { return create((void *)result); }
CALL(cudaEventDestroy, cudaEvent_t event) { return cudaSuccess; }
CALL(cudaEventRecord, cudaEvent_t event, cudaStream_t stream) { return cudaSuccess; }
CALL(cudaEventQuery, cudaEvent_t event) { return cudaSuccess; }
CALL(cudaEventSynchronize, cudaEvent_t event) { return cudaDeviceSynchronize(); }

CALL(cudaDeviceGetStreamPriorityRange, int *least, int *greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = 0;
    return cudaSuccess;
}

// No work is timed. One millisecond keeps a program from dividing by zero.
CALL(cudaEventElapsedTime, float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    *milliseconds = 1;
    return cudaSuccess;
}

CALL(cudaLaunchHostFunc, cudaStream_t stream, cudaHostFn_t function, void *argument) {
    function(argument);
    return cudaSuccess;
}

ALSO_NAMED(cudaStreamQuery, _ptsz);
ALSO_NAMED(cudaStreamSynchronize, _ptsz);
ALSO_NAMED(cudaStreamWaitEvent, _ptsz);
ALSO_NAMED(cudaEventRecord, _ptsz);
ALSO_NAMED(cudaLaunchHostFunc, _ptsz);
