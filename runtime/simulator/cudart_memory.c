// The CUDA runtime's calls that allocate, copy and free, and its pools. All work is done at once, and only
// its order is kept (ordering.h). The toolkit's header declares what is defined here.
#include "simulator/memory.h"
#include "simulator/ordering.h"
#include "simulator/simulator.h"

#include <string.h>

#define CALL(name, ...) STAND_IN(cudaError_t, name, (__VA_ARGS__))

CALL(cudaMalloc, void **result, size_t size) {
    return runtime_result(memory_allocate(result, size, KIND_DEVICE, NULL));
}

CALL(cudaMallocManaged, void **result, size_t size, unsigned flags) {
    return runtime_result(memory_allocate(result, size, KIND_MANAGED, NULL));
}

CALL(cudaMallocHost, void **result, size_t size) {
    return runtime_result(memory_allocate(result, size, KIND_PINNED, NULL));
}

CALL(cudaHostAlloc, void **result, size_t size, unsigned flags) { return cudaMallocHost(result, size); }

CALL(cudaMallocPitch, void **result, size_t *pitch, size_t width, size_t height) {
    return runtime_result(memory_allocate_rows(result, pitch, width, height));
}

CALL(cudaMalloc3D, struct cudaPitchedPtr *result, struct cudaExtent box) {
    result->xsize = box.width;
    result->ysize = box.height;
    return cudaMallocPitch(&result->ptr, &result->pitch, box.width, box.height * box.depth);
}

STAND_IN(struct cudaChannelFormatDesc, cudaCreateChannelDesc,
         (int x, int y, int z, int w, enum cudaChannelFormatKind kind)) {
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

CALL(cudaMalloc3DArray, cudaArray_t *result, const struct cudaChannelFormatDesc *format,
     struct cudaExtent box, unsigned flags) {
    size_t element = ((size_t)format->x + format->y + format->z + format->w) / 8;
    size_t bytes = element * box.width * (box.height ? box.height : 1) * (box.depth ? box.depth : 1);
    return runtime_result(memory_allocate((void **)result, bytes, KIND_ARRAY, NULL));
}

CALL(cudaMallocArray, cudaArray_t *result, const struct cudaChannelFormatDesc *format, size_t width,
     size_t height, unsigned flags) {
    return cudaMalloc3DArray(result, format, (struct cudaExtent){width, height, 0}, flags);
}

CALL(cudaMallocFromPoolAsync, void **result, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    cudaError_t status = memory_allocate(result, size, KIND_POOL, pool);
    if (status == cudaSuccess) ordering_allocate(stream, *result);
    return runtime_result(status);
}

CALL(cudaMallocAsync, void **result, size_t size, cudaStream_t stream) {
    return cudaMallocFromPoolAsync(result, size, NULL, stream);
}

static cudaError_t free_now(void *pointer, TraceKind kind) {
    ordering_free_now(pointer);
    return runtime_result(memory_free(pointer, kind));
}

CALL(cudaFree, void *pointer) { return free_now(pointer, KIND_DEVICE); }
CALL(cudaFreeAsync, void *pointer, cudaStream_t stream) {
    ordering_free(stream, pointer);
    return runtime_result(memory_free(pointer, KIND_DEVICE));
}
CALL(cudaFreeHost, void *pointer) { return free_now(pointer, KIND_PINNED); }
CALL(cudaFreeArray, cudaArray_t array) { return free_now(array, KIND_ARRAY); }
CALL(cudaHostRegister, void *pointer, size_t size, unsigned flags) {
    return runtime_result(memory_register(pointer, size));
}
CALL(cudaHostUnregister, void *pointer) { return free_now(pointer, KIND_REGISTERED); }

CALL(cudaHostGetDevicePointer, void **result, void *host, unsigned flags) {
    *result = host;
    return cudaSuccess;
}

CALL(cudaPointerGetAttributes, struct cudaPointerAttributes *result, const void *pointer) {
    TraceKind kind = KIND_DEVICE;
    memset(result, 0, sizeof *result);
    if (!memory_describe(pointer, &kind, &result->device)) return cudaSuccess;
    result->type = kind == KIND_PINNED || kind == KIND_REGISTERED ? cudaMemoryTypeHost
                   : kind == KIND_MANAGED                         ? cudaMemoryTypeManaged
                                                                  : cudaMemoryTypeDevice;
    result->devicePointer = (void *)pointer;
    if (result->type != cudaMemoryTypeDevice) result->hostPointer = (void *)pointer;
    return cudaSuccess;
}

CALL(cudaMemGetInfo, size_t *free_bytes, size_t *total) {
    device_memory(free_bytes, total);
    return cudaSuccess;
}

// ---- Copies and fills

// For a call on the default stream that waits, unless the copy is within the device.
static cudaError_t wait_for_copy(cudaError_t status, enum cudaMemcpyKind kind) {
    if (kind != cudaMemcpyDeviceToDevice) ordering_finish(NULL);
    return status;
}

// Likewise for a fill, which waits only for host memory.
static cudaError_t wait_for_fill(cudaError_t status, const void *to) {
    TraceKind kind = KIND_DEVICE;
    if (memory_start(to, &kind) && kind != KIND_DEVICE && kind != KIND_POOL) ordering_finish(NULL);
    return status;
}

CALL(cudaMemcpy, void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
    return wait_for_copy(cudaMemcpyAsync(to, from, size, kind, NULL), kind);
}

CALL(cudaMemcpyAsync, void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
     cudaStream_t stream) {
    if (size) ordering_queue(stream, to, from);
    return runtime_result(memory_copy(to, from, size));
}

CALL(cudaMemcpyPeer, void *to, int to_device, const void *from, int from_device, size_t size) {
    return cudaMemcpy(to, from, size, cudaMemcpyDefault);
}

CALL(cudaMemcpyPeerAsync, void *to, int to_device, const void *from, int from_device, size_t size,
     cudaStream_t stream) {
    return cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream);
}

CALL(cudaMemcpy2D, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
     size_t height, enum cudaMemcpyKind kind) {
    return wait_for_copy(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, NULL), kind);
}

CALL(cudaMemcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
     size_t height, enum cudaMemcpyKind kind, cudaStream_t stream) {
    cudaError_t status = cudaSuccess;
    if (width && height) ordering_queue(stream, to, from);
    for (size_t row = 0; row < height && status == cudaSuccess; row++)
        status = memory_copy((char *)to + row * to_pitch, (const char *)from + row * from_pitch, width);
    return runtime_result(status);
}

CALL(cudaMemset, void *to, int value, size_t size) {
    return wait_for_fill(cudaMemsetAsync(to, value, size, NULL), to);
}

CALL(cudaMemsetAsync, void *to, int value, size_t size, cudaStream_t stream) {
    return cudaMemset2DAsync(to, size, value, size, 1, stream);
}

CALL(cudaMemset2D, void *to, size_t pitch, int value, size_t width, size_t height) {
    return wait_for_fill(cudaMemset2DAsync(to, pitch, value, width, height, NULL), to);
}

CALL(cudaMemset2DAsync, void *to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
    unsigned char byte = (unsigned char)value;
    cudaError_t status = cudaSuccess;
    if (width && height) ordering_queue(stream, to, NULL);
    for (size_t row = 0; row < height && status == cudaSuccess; row++)
        status = memory_fill((char *)to + row * pitch, &byte, 1, width);
    return runtime_result(status);
}

// ---- Pools

static cudaError_t give_pool(cudaMemPool_t *result, Pool *pool, cudaError_t if_none) {
    if (pool) *result = pool;
    return runtime_result(pool ? cudaSuccess : if_none);
}

CALL(cudaDeviceGetDefaultMemPool, cudaMemPool_t *result, int device) {
    return give_pool(result, pool_default(device), cudaErrorInvalidDevice);
}

CALL(cudaDeviceGetMemPool, cudaMemPool_t *result, int device) {
    return give_pool(result, pool_current(device), cudaErrorInvalidDevice);
}

CALL(cudaDeviceSetMemPool, int device, cudaMemPool_t pool) {
    if (!pool || !pool_default(device)) return runtime_result(cudaErrorInvalidValue);
    pool_make_current(device, pool);
    return cudaSuccess;
}

CALL(cudaMemPoolCreate, cudaMemPool_t *result, const struct cudaMemPoolProps *properties) {
    return give_pool(result, pool_create(), cudaErrorMemoryAllocation);
}

CALL(cudaMemPoolTrimTo, cudaMemPool_t pool, size_t bytes_to_keep) {
    if (!pool) return runtime_result(cudaErrorInvalidValue);
    pool_trim(pool, bytes_to_keep);
    return cudaSuccess;
}

CALL(cudaMemPoolDestroy, cudaMemPool_t pool) {
    if (pool) pool_set_threshold(pool, 0);
    return cudaMemPoolTrimTo(pool, 0);
}

CALL(cudaMemPoolSetAttribute, cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value) {
    if (!pool || !value) return runtime_result(cudaErrorInvalidValue);
    if (attribute == cudaMemPoolAttrReleaseThreshold) pool_set_threshold(pool, *(const uint64_t *)value);
    return cudaSuccess;
}

CALL(cudaMemPoolGetAttribute, cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value) {
    if (!pool || !value) return runtime_result(cudaErrorInvalidValue);
    bool is_policy = attribute < cudaMemPoolAttrReleaseThreshold;
    if (is_policy) *(int *)value = (int)pool_attribute(pool, attribute);
    if (!is_policy) *(uint64_t *)value = pool_attribute(pool, attribute);
    return cudaSuccess;
}

ALSO_NAMED(cudaMallocAsync, _ptsz);
ALSO_NAMED(cudaMallocFromPoolAsync, _ptsz);
ALSO_NAMED(cudaFreeAsync, _ptsz);
ALSO_NAMED(cudaMemcpy, _ptds);
ALSO_NAMED(cudaMemcpyAsync, _ptsz);
ALSO_NAMED(cudaMemcpy2D, _ptds);
ALSO_NAMED(cudaMemcpy2DAsync, _ptsz);
ALSO_NAMED(cudaMemset, _ptds);
ALSO_NAMED(cudaMemsetAsync, _ptsz);
ALSO_NAMED(cudaMemset2D, _ptds);
ALSO_NAMED(cudaMemset2DAsync, _ptsz);
