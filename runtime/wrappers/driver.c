// Wrappers for the CUDA driver's memory, stream, event and launch calls, under the names that cuda.h gives
// them.
#include "tracker/outcome.h"
#include "wrappers/launches.h"

#include <cuda.h>
#include <driver_types.h>
#include <errno.h>
#include <string.h>

static bool lives_on_device(TraceKind kind) { return kind <= KIND_MANAGED || kind == KIND_PHYSICAL; }

// On a stream that is being captured, an allocation only describes a graph. The legacy stream never is.
static TraceKind stream_ordered_kind(const Call *call, CUstream stream) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    if (!call->is_tracked || !tracker_is_capturing()) return KIND_POOL;
    if (!stream && strstr(call->name, "_ptsz")) stream = CU_STREAM_PER_THREAD;
    if (stream && stream != CU_STREAM_LEGACY) (void)UNWRAPPED(cuStreamIsCapturing)(stream, &status);
    return status == CU_STREAM_CAPTURE_STATUS_NONE ? KIND_POOL : KIND_GRAPH;
}

static int current_device(const Call *call) {
    CUdevice device = 0;
    if (call->is_tracked) (void)UNWRAPPED(cuCtxGetDevice)(&device);
    return device;
}

// The driver has no error state, and without a context this fails and creates none.
static void read_now(void) {
    int saved_errno = errno;
    CUdevice device = 0;
    size_t free_bytes = 0, total = 0;
    if (UNWRAPPED(cuCtxGetDevice)(&device) == CUDA_SUCCESS &&
        UNWRAPPED(cuMemGetInfo_v2)(&free_bytes, &total) == CUDA_SUCCESS)
        tracker_reading(SOURCE_CUDA, device, total - free_bytes, free_bytes);
    errno = saved_errno;
}

static void read_for(const Call *call, TraceKind kind) {
    if (!call->is_tracked || !lives_on_device(kind) || !tracker_reading_is_due(OCCASION_CALL)) return;
    read_now();
    tracker_set_reader(read_now);
}

static CUresult acquired(Call *call, CUresult status, TraceKind kind, const void *result, size_t bytes) {
    if (status != CUDA_SUCCESS) {
        outcome_failed(call, status, kind, current_device(call), bytes);
        return status;
    }
    call->result = result;
    tracker_acquired(call, kind, current_device(call), *(const uint64_t *)result, bytes);
    read_for(call, kind);
    return status;
}

static CUresult released(Call *call, CUresult status, TraceKind kind, uint64_t pointer) {
    outcome_of_release(call, status, pointer);
    if (status == CUDA_SUCCESS) read_for(call, kind);
    return status;
}

#define ALLOCATION(name, kind, bytes, parameters, arguments)                                                 \
    WRAPPER(CUresult, name, parameters) {                                                                    \
        TRACK(call, name);                                                                                   \
        read_for(&call, kind);                                                                               \
        CUresult status = tracker_must_fail(&call) ? CUDA_ERROR_OUT_OF_MEMORY : REAL(name) arguments;        \
        return acquired(&call, status, kind, result, bytes);                                                 \
    }
#define CREATION(name, kind, parameters, arguments)                                                          \
    WRAPPER(CUresult, name, parameters) {                                                                    \
        TRACK(call, name);                                                                                   \
        return acquired(&call, REAL(name) arguments, kind, result, 0);                                       \
    }
#define RELEASE(name, kind, parameters, arguments)                                                           \
    WRAPPER(CUresult, name, parameters) {                                                                    \
        TRACK(call, name);                                                                                   \
        tracker_releasing(&call, kind, (uint64_t)pointer);                                                   \
        return released(&call, REAL(name) arguments, kind, (uint64_t)pointer);                               \
    }
#define COPY(name, direction, parameters, arguments)                                                         \
    WRAPPER(CUresult, name, parameters) {                                                                    \
        TRACK(call, name);                                                                                   \
        bool must_fail = tracker_must_fail(&call);                                                           \
        tracker_record(&call, outcome_copy_record((uint64_t)to, (uint64_t)from, direction));                 \
        return outcome_of_work(&call, must_fail ? CUDA_ERROR_INVALID_VALUE : REAL(name) arguments);          \
    }
#define FILL(name, Value)                                                                                    \
    WRAPPER(CUresult, name, (CUdeviceptr to, Value value, size_t count)) {                                   \
        TRACK(call, name);                                                                                   \
        tracker_record(&call, (TraceRecord){RECORD_USE, .address = to});                                     \
        return outcome_of_work(&call, REAL(name)(to, value, count));                                         \
    }
#define BEGIN_CAPTURE(name, parameters, arguments)                                                           \
    WRAPPER(CUresult, name, parameters) {                                                                    \
        TRACK(call, name);                                                                                   \
        CUresult status = REAL(name) arguments;                                                              \
        if (status == CUDA_SUCCESS && call.is_tracked) tracker_count_capture(1);                             \
        return status;                                                                                       \
    }
#define END_CAPTURE(name)                                                                                    \
    WRAPPER(CUresult, name, (CUstream stream, CUgraph * graph)) {                                            \
        TRACK(call, name);                                                                                   \
        CUresult status = REAL(name)(stream, graph);                                                         \
        if (call.is_tracked) tracker_count_capture(-1);                                                      \
        return status;                                                                                       \
    }
#define AND_PER_THREAD(DEFINE, name, suffix, ...) DEFINE(name, __VA_ARGS__) DEFINE(name##suffix, __VA_ARGS__)

// clang-format off
ALLOCATION(cuMemAlloc_v2, KIND_DEVICE, size, (CUdeviceptr *result, size_t size), (result, size))
ALLOCATION(cuMemAllocPitch_v2, KIND_DEVICE, (status == CUDA_SUCCESS ? *pitch : width) * height,
           (CUdeviceptr *result, size_t *pitch, size_t width, size_t height, unsigned element),
           (result, pitch, width, height, element))
ALLOCATION(cuMemAllocManaged, KIND_MANAGED, size,
           (CUdeviceptr *result, size_t size, unsigned flags), (result, size, flags))
ALLOCATION(cuMemAllocHost_v2, KIND_PINNED, size, (void **result, size_t size), (result, size))
ALLOCATION(cuMemHostAlloc, KIND_PINNED, size, (void **result, size_t size, unsigned flags), (result, size, flags))
ALLOCATION(cuMemCreate, KIND_PHYSICAL, size,
           (CUmemGenericAllocationHandle *result, size_t size, const CUmemAllocationProp *properties,
            unsigned long long flags),
           (result, size, properties, flags))
AND_PER_THREAD(ALLOCATION, cuMemAllocAsync, _ptsz, stream_ordered_kind(&call, stream), size,
               (CUdeviceptr *result, size_t size, CUstream stream), (result, size, stream))
AND_PER_THREAD(ALLOCATION, cuMemAllocFromPoolAsync, _ptsz, stream_ordered_kind(&call, stream), size,
               (CUdeviceptr *result, size_t size, CUmemoryPool pool, CUstream stream), (result, size, pool, stream))

CREATION(cuStreamCreate, KIND_STREAM, (CUstream *result, unsigned flags), (result, flags))
CREATION(cuStreamCreateWithPriority, KIND_STREAM,
         (CUstream *result, unsigned flags, int priority), (result, flags, priority))
CREATION(cuEventCreate, KIND_EVENT, (CUevent *result, unsigned flags), (result, flags))

RELEASE(cuMemFree_v2, KIND_DEVICE, (CUdeviceptr pointer), (pointer))
RELEASE(cuMemFreeHost, KIND_PINNED, (void *pointer), (pointer))
RELEASE(cuMemHostUnregister, KIND_REGISTERED, (void *pointer), (pointer))
RELEASE(cuMemRelease, KIND_PHYSICAL, (CUmemGenericAllocationHandle pointer), (pointer))
RELEASE(cuStreamDestroy_v2, KIND_STREAM, (CUstream pointer), (pointer))
RELEASE(cuEventDestroy_v2, KIND_EVENT, (CUevent pointer), (pointer))
AND_PER_THREAD(RELEASE, cuMemFreeAsync, _ptsz, KIND_POOL, (CUdeviceptr pointer, CUstream stream), (pointer, stream))

AND_PER_THREAD(COPY, cuMemcpyHtoD_v2, _ptds, cudaMemcpyHostToDevice,
               (CUdeviceptr to, const void *from, size_t size), (to, from, size))
AND_PER_THREAD(COPY, cuMemcpyDtoH_v2, _ptds, cudaMemcpyDeviceToHost,
               (void *to, CUdeviceptr from, size_t size), (to, from, size))
AND_PER_THREAD(COPY, cuMemcpyDtoD_v2, _ptds, cudaMemcpyDeviceToDevice,
               (CUdeviceptr to, CUdeviceptr from, size_t size), (to, from, size))
AND_PER_THREAD(COPY, cuMemcpyHtoDAsync_v2, _ptsz, cudaMemcpyHostToDevice,
               (CUdeviceptr to, const void *from, size_t size, CUstream stream), (to, from, size, stream))
AND_PER_THREAD(COPY, cuMemcpyDtoHAsync_v2, _ptsz, cudaMemcpyDeviceToHost,
               (void *to, CUdeviceptr from, size_t size, CUstream stream), (to, from, size, stream))
AND_PER_THREAD(COPY, cuMemcpyDtoDAsync_v2, _ptsz, cudaMemcpyDeviceToDevice,
               (CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream), (to, from, size, stream))
AND_PER_THREAD(FILL, cuMemsetD8_v2, _ptds, unsigned char)
AND_PER_THREAD(FILL, cuMemsetD32_v2, _ptds, unsigned)

AND_PER_THREAD(BEGIN_CAPTURE, cuStreamBeginCapture_v2, _ptsz, (CUstream stream, CUstreamCaptureMode mode), (stream, mode))
#if CUDA_VERSION >= 12030
AND_PER_THREAD(BEGIN_CAPTURE, cuStreamBeginCaptureToGraph, _ptsz,
               (CUstream stream, CUgraph graph, const CUgraphNode *nodes, const CUgraphEdgeData *edges, size_t count,
                CUstreamCaptureMode mode),
               (stream, graph, nodes, edges, count, mode))
#endif
END_CAPTURE(cuStreamEndCapture)
END_CAPTURE(cuStreamEndCapture_ptsz)

LAUNCH_AND_PER_THREAD(CUresult, cuLaunchKernel,
                      (CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x, unsigned y,
                       unsigned z, unsigned shared, CUstream stream, void **arguments, void **extra),
                      (kernel, grid_x, grid_y, grid_z, x, y, z, shared, stream, arguments, extra))
LAUNCH_AND_PER_THREAD(CUresult, cuGraphLaunch, (CUgraphExec graph, CUstream stream), (graph, stream))
LAUNCH_AND_PER_THREAD(CUresult, cuStreamSynchronize, (CUstream stream), (stream))
LAUNCH(CUresult, cuCtxSynchronize, (void), ())
// clang-format on

WRAPPER(CUresult, cuInit, (unsigned flags)) {
    TRACK(call, cuInit);
    CUresult status = REAL(cuInit)(flags);
    outcome_check_driver(&call, status);
    return status;
}

WRAPPER(CUresult, cuMemHostRegister_v2, (void *pointer, size_t size, unsigned flags)) {
    TRACK(call, cuMemHostRegister_v2);
    return acquired(&call, REAL(cuMemHostRegister_v2)(pointer, size, flags), KIND_REGISTERED,
                    (void *)&pointer, size);
}

// Physical memory lives until its handle is released and all its mappings are removed.
WRAPPER(CUresult, cuMemMap,
        (CUdeviceptr address, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
         unsigned long long flags)) {
    TRACK(call, cuMemMap);
    CUresult status = REAL(cuMemMap)(address, size, offset, handle, flags);
    if (status == CUDA_SUCCESS)
        tracker_record(&call, (TraceRecord){RECORD_HOLD, KIND_PHYSICAL, .address = address, .bytes = handle});
    return status;
}

WRAPPER(CUresult, cuMemUnmap, (CUdeviceptr address, size_t size)) {
    TRACK(call, cuMemUnmap);
    tracker_record(&call, (TraceRecord){RECORD_UNMAP, KIND_PHYSICAL, .address = address, .bytes = size});
    return released(&call, REAL(cuMemUnmap)(address, size), KIND_PHYSICAL, 0);
}

WRAPPER(CUresult, cuMemRetainAllocationHandle, (CUmemGenericAllocationHandle * handle, void *address)) {
    TRACK(call, cuMemRetainAllocationHandle);
    CUresult status = REAL(cuMemRetainAllocationHandle)(handle, address);
    if (status == CUDA_SUCCESS)
        tracker_record(&call, (TraceRecord){RECORD_RETAIN, KIND_PHYSICAL, .address = *handle});
    return status;
}
