// The table of watched calls. Ids and offsets come from the toolkit's headers. The driver's calls are here
// too, because libraries make them directly and because the runtime call that starts CUDA begins before we
// subscribe.
#include "cupti/calls.h"

#include <cupti.h>

// clang-format off
#define RUNTIME(name, version) CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_##name##_##version, #name
#define DRIVER(name) CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_##name, #name
#define AT(call, field) (int)offsetof(call##_params, field)

// Rows that use none, one, two or three of the call's arguments.
#define R0(name, v, action) {RUNTIME(name, v), action, KIND_DEVICE, NO_ARGUMENT, NO_ARGUMENT, NO_ARGUMENT}
#define R1(name, v, action, kind, a) {RUNTIME(name, v), action, kind, AT(name##_##v, a), NO_ARGUMENT, NO_ARGUMENT}
#define R2(name, v, action, kind, a, b) \
    {RUNTIME(name, v), action, kind, AT(name##_##v, a), AT(name##_##v, b), NO_ARGUMENT}
#define R3(name, v, action, kind, a, b, c) \
    {RUNTIME(name, v), action, kind, AT(name##_##v, a), AT(name##_##v, b), AT(name##_##v, c)}
#define D0(name, action) {DRIVER(name), action, KIND_DEVICE, NO_ARGUMENT, NO_ARGUMENT, NO_ARGUMENT}
#define D1(name, action, kind, a) {DRIVER(name), action, kind, AT(name, a), NO_ARGUMENT, NO_ARGUMENT}
#define D2(name, action, kind, a, b) {DRIVER(name), action, kind, AT(name, a), AT(name, b), NO_ARGUMENT}
#define D3(name, action, kind, a, b, c) {DRIVER(name), action, kind, AT(name, a), AT(name, b), AT(name, c)}

static const WatchedCall calls[] = {
    R2(cudaMalloc, v3020, ACTION_ACQUIRE, KIND_DEVICE, devPtr, size),
    R3(cudaMallocPitch, v3020, ACTION_ACQUIRE, KIND_DEVICE, devPtr, pitch, height),
    R2(cudaMallocManaged, v6000, ACTION_ACQUIRE, KIND_MANAGED, devPtr, size),
    R2(cudaMallocHost, v3020, ACTION_ACQUIRE, KIND_PINNED, ptr, size),
    R2(cudaHostAlloc, v3020, ACTION_ACQUIRE, KIND_PINNED, pHost, size),
    R3(cudaMallocAsync, v11020, ACTION_ACQUIRE_ON_STREAM, KIND_POOL, devPtr, size, hStream),
    R3(cudaMallocAsync_ptsz, v11020, ACTION_ACQUIRE_ON_STREAM, KIND_POOL, devPtr, size, hStream),
    R3(cudaMallocFromPoolAsync, v11020, ACTION_ACQUIRE_ON_STREAM, KIND_POOL, ptr, size, stream),
    R3(cudaMallocFromPoolAsync_ptsz, v11020, ACTION_ACQUIRE_ON_STREAM, KIND_POOL, ptr, size, stream),
    R1(cudaMallocArray, v3020, ACTION_ACQUIRE, KIND_ARRAY, array),
    R1(cudaMalloc3DArray, v3020, ACTION_ACQUIRE, KIND_ARRAY, array),
    R1(cudaStreamCreate, v3020, ACTION_ACQUIRE, KIND_STREAM, pStream),
    R1(cudaStreamCreateWithFlags, v5000, ACTION_ACQUIRE, KIND_STREAM, pStream),
    R1(cudaStreamCreateWithPriority, v5050, ACTION_ACQUIRE, KIND_STREAM, pStream),
    R1(cudaEventCreate, v3020, ACTION_ACQUIRE, KIND_EVENT, event),
    R1(cudaEventCreateWithFlags, v3020, ACTION_ACQUIRE, KIND_EVENT, event),
    R1(cudaIpcOpenEventHandle, v4010, ACTION_ACQUIRE, KIND_EVENT, event),
    R2(cudaHostRegister, v4000, ACTION_REGISTER, KIND_REGISTERED, ptr, size),
    R1(cudaFree, v3020, ACTION_RELEASE, KIND_DEVICE, devPtr),
    R1(cudaFreeHost, v3020, ACTION_RELEASE, KIND_PINNED, ptr),
    R1(cudaFreeAsync, v11020, ACTION_RELEASE, KIND_POOL, devPtr),
    R1(cudaFreeAsync_ptsz, v11020, ACTION_RELEASE, KIND_POOL, devPtr),
    R1(cudaFreeArray, v3020, ACTION_RELEASE, KIND_ARRAY, array),
    R1(cudaHostUnregister, v4000, ACTION_RELEASE, KIND_REGISTERED, ptr),
    R1(cudaStreamDestroy, v5050, ACTION_RELEASE, KIND_STREAM, stream),
    R1(cudaEventDestroy, v3020, ACTION_RELEASE, KIND_EVENT, event),
    R3(cudaMemcpy, v3020, ACTION_COPY, KIND_DEVICE, dst, src, kind),
    R3(cudaMemcpy_ptds, v7000, ACTION_COPY, KIND_DEVICE, dst, src, kind),
    R3(cudaMemcpyAsync, v3020, ACTION_COPY, KIND_DEVICE, dst, src, kind),
    R3(cudaMemcpyAsync_ptsz, v7000, ACTION_COPY, KIND_DEVICE, dst, src, kind),
    R3(cudaMemcpy2D, v3020, ACTION_COPY, KIND_DEVICE, dst, src, kind),
    R3(cudaMemcpy2DAsync, v3020, ACTION_COPY, KIND_DEVICE, dst, src, kind),
    R1(cudaMemset, v3020, ACTION_COPY, KIND_DEVICE, devPtr),
    R1(cudaMemset_ptds, v7000, ACTION_COPY, KIND_DEVICE, devPtr),
    R1(cudaMemsetAsync, v3020, ACTION_COPY, KIND_DEVICE, devPtr),
    R1(cudaMemsetAsync_ptsz, v7000, ACTION_COPY, KIND_DEVICE, devPtr),
    R2(cudaMemPoolSetAttribute, v11020, ACTION_SET_POOL, KIND_POOL, attr, value),
    R0(cudaMemPoolTrimTo, v11020, ACTION_TRIM),
    R0(cudaDeviceReset, v3020, ACTION_RESET),
    R1(cudaStreamBeginCapture, v10000, ACTION_BEGIN_CAPTURE, KIND_STREAM, stream),
    R1(cudaStreamBeginCapture_ptsz, v10000, ACTION_BEGIN_CAPTURE, KIND_STREAM, stream),
    R1(cudaStreamEndCapture, v10000, ACTION_END_CAPTURE, KIND_STREAM, stream),
    R1(cudaStreamEndCapture_ptsz, v10000, ACTION_END_CAPTURE, KIND_STREAM, stream),
#if CUDA_VERSION >= 12030
    R1(cudaStreamBeginCaptureToGraph, v12030, ACTION_BEGIN_CAPTURE, KIND_STREAM, stream),
    R1(cudaStreamBeginCaptureToGraph_ptsz, v12030, ACTION_BEGIN_CAPTURE, KIND_STREAM, stream),
    D1(cuStreamBeginCaptureToGraph, ACTION_BEGIN_CAPTURE, KIND_STREAM, hStream),
    D1(cuStreamBeginCaptureToGraph_ptsz, ACTION_BEGIN_CAPTURE, KIND_STREAM, hStream),
#endif

    D2(cuMemAlloc_v2, ACTION_ACQUIRE, KIND_DEVICE, dptr, bytesize),
    D3(cuMemAllocPitch_v2, ACTION_ACQUIRE, KIND_DEVICE, dptr, pPitch, Height),
    D2(cuMemAllocManaged, ACTION_ACQUIRE, KIND_MANAGED, dptr, bytesize),
    D2(cuMemAllocHost_v2, ACTION_ACQUIRE, KIND_PINNED, pp, bytesize),
    D2(cuMemHostAlloc, ACTION_ACQUIRE, KIND_PINNED, pp, bytesize),
    D3(cuMemAllocAsync, ACTION_ACQUIRE_ON_STREAM, KIND_POOL, dptr, bytesize, hStream),
    D3(cuMemAllocAsync_ptsz, ACTION_ACQUIRE_ON_STREAM, KIND_POOL, dptr, bytesize, hStream),
    D3(cuMemAllocFromPoolAsync, ACTION_ACQUIRE_ON_STREAM, KIND_POOL, dptr, bytesize, hStream),
    D3(cuMemAllocFromPoolAsync_ptsz, ACTION_ACQUIRE_ON_STREAM, KIND_POOL, dptr, bytesize, hStream),
    D2(cuMemCreate, ACTION_ACQUIRE, KIND_PHYSICAL, handle, size),
    D1(cuStreamCreate, ACTION_ACQUIRE, KIND_STREAM, phStream),
    D1(cuStreamCreateWithPriority, ACTION_ACQUIRE, KIND_STREAM, phStream),
    D1(cuEventCreate, ACTION_ACQUIRE, KIND_EVENT, phEvent),
    D2(cuMemHostRegister_v2, ACTION_REGISTER, KIND_REGISTERED, p, bytesize),
    D1(cuMemRetainAllocationHandle, ACTION_RETAIN, KIND_PHYSICAL, handle),
    D1(cuMemFree_v2, ACTION_RELEASE, KIND_DEVICE, dptr),
    D1(cuMemFreeHost, ACTION_RELEASE, KIND_PINNED, p),
    D1(cuMemFreeAsync, ACTION_RELEASE, KIND_POOL, dptr),
    D1(cuMemFreeAsync_ptsz, ACTION_RELEASE, KIND_POOL, dptr),
    D1(cuMemHostUnregister, ACTION_RELEASE, KIND_REGISTERED, p),
    D1(cuMemRelease, ACTION_RELEASE, KIND_PHYSICAL, handle),
    D1(cuStreamDestroy_v2, ACTION_RELEASE, KIND_STREAM, hStream),
    D1(cuEventDestroy_v2, ACTION_RELEASE, KIND_EVENT, hEvent),
    D2(cuMemMap, ACTION_MAP, KIND_PHYSICAL, ptr, handle),
    D2(cuMemUnmap, ACTION_UNMAP, KIND_PHYSICAL, ptr, size),
    D1(cuMemcpyHtoD_v2, ACTION_COPY, KIND_DEVICE, dstDevice),
    D1(cuMemcpyDtoH_v2, ACTION_COPY, KIND_DEVICE, srcDevice),
    D2(cuMemcpyDtoD_v2, ACTION_COPY, KIND_DEVICE, dstDevice, srcDevice),
    D1(cuDevicePrimaryCtxReset_v2, ACTION_RESET, KIND_DEVICE, dev),
    D1(cuCtxCreate_v2, ACTION_CREATE_CONTEXT, KIND_DEVICE, pctx),
#if CUDA_VERSION >= 11040
    D1(cuCtxCreate_v3, ACTION_CREATE_CONTEXT, KIND_DEVICE, pctx),
#endif
#if CUDA_VERSION >= 12050
    D1(cuCtxCreate_v4, ACTION_CREATE_CONTEXT, KIND_DEVICE, pctx),
#endif
    D1(cuCtxDestroy_v2, ACTION_DESTROY_CONTEXT, KIND_DEVICE, ctx),
    D1(cuStreamBeginCapture_v2, ACTION_BEGIN_CAPTURE, KIND_STREAM, hStream),
    D1(cuStreamBeginCapture_v2_ptsz, ACTION_BEGIN_CAPTURE, KIND_STREAM, hStream),
    D1(cuStreamEndCapture, ACTION_END_CAPTURE, KIND_STREAM, hStream),
    D1(cuStreamEndCapture_ptsz, ACTION_END_CAPTURE, KIND_STREAM, hStream),

    // The runtime's own calls of these kinds come down to the driver's.
    D2(cuEventRecord, ACTION_RECORD_EVENT, KIND_EVENT, hStream, hEvent),
    D2(cuEventRecord_ptsz, ACTION_RECORD_EVENT, KIND_EVENT, hStream, hEvent),
    D2(cuEventRecordWithFlags, ACTION_RECORD_EVENT, KIND_EVENT, hStream, hEvent),
    D2(cuEventRecordWithFlags_ptsz, ACTION_RECORD_EVENT, KIND_EVENT, hStream, hEvent),
    D2(cuStreamWaitEvent, ACTION_WAIT_FOR_EVENT, KIND_EVENT, hStream, hEvent),
    D2(cuStreamWaitEvent_ptsz, ACTION_WAIT_FOR_EVENT, KIND_EVENT, hStream, hEvent),
    D0(cuLaunchKernel, ACTION_WORK),
    D0(cuLaunchKernel_ptsz, ACTION_WORK),
    D0(cuGraphLaunch, ACTION_WORK),
    D0(cuGraphLaunch_ptsz, ACTION_WORK),
    D0(cuStreamSynchronize, ACTION_WORK),
    D0(cuStreamSynchronize_ptsz, ACTION_WORK),
    D0(cuCtxSynchronize, ACTION_WORK),
#if CUDA_VERSION >= 11080
    D0(cuLaunchKernelEx, ACTION_WORK),
    D0(cuLaunchKernelEx_ptsz, ACTION_WORK),
#endif
};
// clang-format on

const WatchedCall *watched_calls(size_t *count) {
    *count = sizeof calls / sizeof *calls;
    return calls;
}
