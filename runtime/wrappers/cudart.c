// Wrappers for the CUDA runtime. Names that end in _ptsz or _ptds are what the same calls become under
// `--default-stream per-thread`.
#include "tracker/outcome.h"
#include "wrappers/cudart_readings.h"
#include "wrappers/wrapper.h"

#include <string.h>

static bool lives_on_device(TraceKind kind) { return kind <= KIND_MANAGED; }

// On a stream that is being captured, an allocation only describes a graph. The legacy stream never is.
static TraceKind stream_ordered_kind(const Call *call, cudaStream_t stream) {
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (!call->is_tracked || !tracker_is_capturing()) return KIND_POOL;
    if (!stream && strstr(call->name, "_ptsz")) stream = cudaStreamPerThread;
    if (stream && stream != cudaStreamLegacy) (void)UNWRAPPED(cudaStreamIsCapturing)(stream, &status);
    return status == cudaStreamCaptureStatusNone ? KIND_POOL : KIND_GRAPH;
}

static cudaError_t refuse_allocation(void);
static cudaError_t refuse_copy(void);

// Returns whether to go ahead with the allocation.
static bool before_allocation(Call *call, TraceKind kind) {
    if (lives_on_device(kind)) cudart_read(call, OCCASION_CALL);
    return !tracker_must_fail(call);
}

// `result` is the call's out-parameter, which holds a pointer or a handle only if the call succeeded.
static cudaError_t acquired(Call *call, cudaError_t status, TraceKind kind, const void *result,
                            size_t bytes) {
    if (status != cudaSuccess) {
        outcome_failed(call, status, kind, status == cudaErrorMemoryAllocation ? cudart_device(call) : 0,
                       bytes);
        return status;
    }
    call->result = result;
    tracker_acquired(call, kind, cudart_device(call), *(const uintptr_t *)result, bytes);
    if (lives_on_device(kind)) cudart_read(call, OCCASION_CALL);
    return status;
}

static cudaError_t released(Call *call, cudaError_t status, TraceKind kind, const void *pointer) {
    outcome_of_release(call, status, (uintptr_t)pointer);
    if (status == cudaSuccess && pointer && lives_on_device(kind)) cudart_read(call, OCCASION_CALL);
    return status;
}

// In these, `result` is the first parameter, and `bytes` is evaluated after the call.
#define ALLOCATION(name, kind, bytes, parameters, arguments)                                                 \
    WRAPPER(cudaError_t, name, parameters) {                                                                 \
        TRACK(call, name);                                                                                   \
        cudaError_t status = before_allocation(&call, kind) ? REAL(name) arguments : refuse_allocation();    \
        return acquired(&call, status, kind, result, bytes);                                                 \
    }
#define POOL_ALLOCATION(name, pool, parameters, arguments)                                                   \
    WRAPPER(cudaError_t, name, parameters) {                                                                 \
        TRACK(call, name);                                                                                   \
        TraceKind kind = stream_ordered_kind(&call, stream);                                                 \
        cudaError_t status = before_allocation(&call, kind) ? REAL(name) arguments : refuse_allocation();    \
        if (status == cudaSuccess) cudart_watch_pool(&call, pool);                                           \
        return acquired(&call, status, kind, result, size);                                                  \
    }
#define CREATION(name, kind, parameters, arguments)                                                          \
    WRAPPER(cudaError_t, name, parameters) {                                                                 \
        TRACK(call, name);                                                                                   \
        return acquired(&call, REAL(name) arguments, kind, result, 0);                                       \
    }
#define RELEASE(name, kind, parameters, arguments)                                                           \
    WRAPPER(cudaError_t, name, parameters) {                                                                 \
        TRACK(call, name);                                                                                   \
        tracker_releasing(&call, kind, (uintptr_t)pointer);                                                  \
        return released(&call, REAL(name) arguments, kind, pointer);                                         \
    }
// A use is recorded first, since the use of a released buffer may be the program's last act.
#define COPY(name, direction, parameters, arguments)                                                         \
    WRAPPER(cudaError_t, name, parameters) {                                                                 \
        TRACK(call, name);                                                                                   \
        bool must_fail = tracker_must_fail(&call);                                                           \
        tracker_record(&call, outcome_copy_record((uintptr_t)to, (uintptr_t)from, direction));               \
        return outcome_of_work(&call, must_fail ? refuse_copy() : REAL(name) arguments);                     \
    }
#define FILL(name, parameters, arguments)                                                                    \
    WRAPPER(cudaError_t, name, parameters) {                                                                 \
        TRACK(call, name);                                                                                   \
        tracker_record(&call, (TraceRecord){RECORD_USE, .address = (uintptr_t)to});                          \
        return outcome_of_work(&call, REAL(name) arguments);                                                 \
    }
// A pool gives memory back when the program synchronises.
#define SYNCHRONISATION(name, parameters, arguments)                                                         \
    WRAPPER(cudaError_t, name, parameters) {                                                                 \
        TRACK(call, name);                                                                                   \
        tracker_count_work();                                                                                \
        cudaError_t status = outcome_of_work(&call, REAL(name) arguments);                                   \
        if (status == cudaSuccess && cudart_has_pools()) cudart_read(&call, OCCASION_SYNCHRONISE);           \
        return status;                                                                                       \
    }
#define START(name, parameters, arguments)                                                                   \
    WRAPPER(cudaError_t, name, parameters) {                                                                 \
        TRACK(call, name);                                                                                   \
        return outcome_of_work(&call, REAL(name) arguments);                                                 \
    }
#define BEGIN_CAPTURE(name, parameters, arguments)                                                           \
    WRAPPER(cudaError_t, name, parameters) {                                                                 \
        TRACK(call, name);                                                                                   \
        cudaError_t status = REAL(name) arguments;                                                           \
        if (status == cudaSuccess && call.is_tracked) tracker_count_capture(1);                              \
        return status;                                                                                       \
    }
#define END_CAPTURE(name)                                                                                    \
    WRAPPER(cudaError_t, name, (cudaStream_t stream, cudaGraph_t * graph)) {                                 \
        TRACK(call, name);                                                                                   \
        cudaError_t status = REAL(name)(stream, graph);                                                      \
        if (call.is_tracked) tracker_count_capture(-1);                                                      \
        return status;                                                                                       \
    }
#define AND_PER_THREAD(DEFINE, name, suffix, ...) DEFINE(name, __VA_ARGS__) DEFINE(name##suffix, __VA_ARGS__)

static size_t array_bytes(const struct cudaChannelFormatDesc *format, size_t width, size_t height,
                          size_t depth) {
    size_t bits = format ? (size_t)format->x + format->y + format->z + format->w : 0;
    return bits / 8 * width * (height ? height : 1) * (depth ? depth : 1);
}

// clang-format off
ALLOCATION(cudaMalloc, KIND_DEVICE, size, (void **result, size_t size), (result, size))
ALLOCATION(cudaMallocPitch, KIND_DEVICE, (status == cudaSuccess ? *pitch : width) * height,
           (void **result, size_t *pitch, size_t width, size_t height), (result, pitch, width, height))
ALLOCATION(cudaMalloc3D, KIND_DEVICE, (status == cudaSuccess ? result->pitch : box.width) * box.height * box.depth,
           (struct cudaPitchedPtr *result, struct cudaExtent box), (result, box))
ALLOCATION(cudaMallocManaged, KIND_MANAGED, size, (void **result, size_t size, unsigned flags), (result, size, flags))
ALLOCATION(cudaMallocHost, KIND_PINNED, size, (void **result, size_t size), (result, size))
ALLOCATION(cudaHostAlloc, KIND_PINNED, size, (void **result, size_t size, unsigned flags), (result, size, flags))
ALLOCATION(cudaMallocArray, KIND_ARRAY, array_bytes(format, width, height, 1),
           (cudaArray_t *result, const struct cudaChannelFormatDesc *format, size_t width, size_t height, unsigned flags),
           (result, format, width, height, flags))
ALLOCATION(cudaMalloc3DArray, KIND_ARRAY, array_bytes(format, box.width, box.height, box.depth),
           (cudaArray_t *result, const struct cudaChannelFormatDesc *format, struct cudaExtent box, unsigned flags),
           (result, format, box, flags))
AND_PER_THREAD(POOL_ALLOCATION, cudaMallocAsync, _ptsz, NULL,
               (void **result, size_t size, cudaStream_t stream), (result, size, stream))
AND_PER_THREAD(POOL_ALLOCATION, cudaMallocFromPoolAsync, _ptsz, pool,
               (void **result, size_t size, cudaMemPool_t pool, cudaStream_t stream), (result, size, pool, stream))

CREATION(cudaStreamCreate, KIND_STREAM, (cudaStream_t *result), (result))
CREATION(cudaStreamCreateWithFlags, KIND_STREAM, (cudaStream_t *result, unsigned flags), (result, flags))
CREATION(cudaStreamCreateWithPriority, KIND_STREAM,
         (cudaStream_t *result, unsigned flags, int priority), (result, flags, priority))
CREATION(cudaEventCreate, KIND_EVENT, (cudaEvent_t *result), (result))
CREATION(cudaEventCreateWithFlags, KIND_EVENT, (cudaEvent_t *result, unsigned flags), (result, flags))
CREATION(cudaIpcOpenEventHandle, KIND_EVENT, (cudaEvent_t *result, cudaIpcEventHandle_t handle), (result, handle))
CREATION(cudaMemPoolCreate, KIND_MEMORY_POOL,
         (cudaMemPool_t *result, const struct cudaMemPoolProps *properties), (result, properties))

RELEASE(cudaFree, KIND_DEVICE, (void *pointer), (pointer))
RELEASE(cudaFreeHost, KIND_PINNED, (void *pointer), (pointer))
RELEASE(cudaFreeArray, KIND_ARRAY, (cudaArray_t pointer), (pointer))
RELEASE(cudaHostUnregister, KIND_REGISTERED, (void *pointer), (pointer))
RELEASE(cudaStreamDestroy, KIND_STREAM, (cudaStream_t pointer), (pointer))
RELEASE(cudaEventDestroy, KIND_EVENT, (cudaEvent_t pointer), (pointer))
AND_PER_THREAD(RELEASE, cudaFreeAsync, _ptsz, KIND_POOL, (void *pointer, cudaStream_t stream), (pointer, stream))

AND_PER_THREAD(COPY, cudaMemcpy, _ptds, kind,
               (void *to, const void *from, size_t size, enum cudaMemcpyKind kind), (to, from, size, kind))
AND_PER_THREAD(COPY, cudaMemcpyAsync, _ptsz, kind,
               (void *to, const void *from, size_t size, enum cudaMemcpyKind kind, cudaStream_t stream),
               (to, from, size, kind, stream))
AND_PER_THREAD(COPY, cudaMemcpy2D, _ptds, kind,
               (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                enum cudaMemcpyKind kind),
               (to, to_pitch, from, from_pitch, width, height, kind))
AND_PER_THREAD(COPY, cudaMemcpy2DAsync, _ptsz, kind,
               (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                enum cudaMemcpyKind kind, cudaStream_t stream),
               (to, to_pitch, from, from_pitch, width, height, kind, stream))
COPY(cudaMemcpyPeer, cudaMemcpyDeviceToDevice,
     (void *to, int to_device, const void *from, int from_device, size_t size),
     (to, to_device, from, from_device, size))
COPY(cudaMemcpyPeerAsync, cudaMemcpyDeviceToDevice,
     (void *to, int to_device, const void *from, int from_device, size_t size, cudaStream_t stream),
     (to, to_device, from, from_device, size, stream))

AND_PER_THREAD(FILL, cudaMemset, _ptds, (void *to, int value, size_t size), (to, value, size))
AND_PER_THREAD(FILL, cudaMemsetAsync, _ptsz,
               (void *to, int value, size_t size, cudaStream_t stream), (to, value, size, stream))
AND_PER_THREAD(FILL, cudaMemset2D, _ptds,
               (void *to, size_t pitch, int value, size_t width, size_t height), (to, pitch, value, width, height))

SYNCHRONISATION(cudaDeviceSynchronize, (void), ())
SYNCHRONISATION(cudaEventSynchronize, (cudaEvent_t event), (event))
AND_PER_THREAD(SYNCHRONISATION, cudaStreamSynchronize, _ptsz, (cudaStream_t stream), (stream))

START(cudaGetDeviceCount, (int *count), (count))
START(cudaSetDevice, (int device), (device))

AND_PER_THREAD(BEGIN_CAPTURE, cudaStreamBeginCapture, _ptsz,
               (cudaStream_t stream, enum cudaStreamCaptureMode mode), (stream, mode))
#if CUDART_VERSION >= 12030
AND_PER_THREAD(BEGIN_CAPTURE, cudaStreamBeginCaptureToGraph, _ptsz,
               (cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *nodes, const cudaGraphEdgeData *edges,
                size_t count, enum cudaStreamCaptureMode mode),
               (stream, graph, nodes, edges, count, mode))
#endif
END_CAPTURE(cudaStreamEndCapture)
END_CAPTURE(cudaStreamEndCapture_ptsz)
// clang-format on

WRAPPER(cudaError_t, cudaHostRegister, (void *pointer, size_t size, unsigned flags)) {
    TRACK(call, cudaHostRegister);
    return acquired(&call, REAL(cudaHostRegister)(pointer, size, flags), KIND_REGISTERED, (void *)&pointer,
                    size);
}

WRAPPER(cudaError_t, cudaMemPoolDestroy, (cudaMemPool_t pool)) {
    TRACK(call, cudaMemPoolDestroy);
    cudart_forget_pool(pool);
    tracker_releasing(&call, KIND_MEMORY_POOL, (uintptr_t)pool);
    return released(&call, REAL(cudaMemPoolDestroy)(pool), KIND_POOL, pool);
}

WRAPPER(cudaError_t, cudaMemPoolSetAttribute,
        (cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)) {
    TRACK(call, cudaMemPoolSetAttribute);
    cudaError_t status = REAL(cudaMemPoolSetAttribute)(pool, attribute, value);
    if (status == cudaSuccess && attribute == cudaMemPoolAttrReleaseThreshold)
        tracker_record(&call, (TraceRecord){RECORD_POOL_THRESHOLD, .bytes = *(const uint64_t *)value});
    return status;
}

WRAPPER(cudaError_t, cudaMemPoolTrimTo, (cudaMemPool_t pool, size_t bytes_to_keep)) {
    TRACK(call, cudaMemPoolTrimTo);
    cudaError_t status = REAL(cudaMemPoolTrimTo)(pool, bytes_to_keep);
    if (status != cudaSuccess) return status;
    tracker_record(&call, (TraceRecord){.type = RECORD_POOL_TRIM});
    cudart_read(&call, OCCASION_SYNCHRONISE);
    return status;
}

// No reading follows a reset, since it would create a new context.
WRAPPER(cudaError_t, cudaDeviceReset, (void)) {
    TRACK(call, cudaDeviceReset);
    cudaError_t status = REAL(cudaDeviceReset)();
    if (status != cudaSuccess) return status;
    tracker_set_reader(NULL);
    tracker_record(&call, (TraceRecord){RECORD_RESET, .device = (uint8_t)cudart_device(&call)});
    return status;
}

// --fail-call has the runtime itself refuse a request, so that cudaGetLastError agrees with the result.
static cudaError_t refuse_allocation(void) {
    void *unused = NULL;
    cudaError_t status = REAL(cudaMalloc)(&unused, (size_t)1 << 60);
    return status == cudaSuccess ? cudaErrorMemoryAllocation : status;
}

static cudaError_t refuse_copy(void) {
    cudaError_t status = REAL(cudaMemcpy)(NULL, NULL, 1, cudaMemcpyDeviceToDevice);
    return status == cudaSuccess ? cudaErrorInvalidValue : status;
}
