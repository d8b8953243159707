// The CUDA driver's context, memory, stream and event calls, on the same books as the runtime's.
#include "simulator/memory.h"
#include "simulator/ordering.h"
#include "simulator/simulator.h"

#include <cuda.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define CALL(name, ...) STAND_IN(CUresult, name, (__VA_ARGS__))

static void *host(CUdeviceptr pointer) { return (void *)pointer; }

static CUresult allocate(CUdeviceptr *result, size_t size, TraceKind kind, Pool *pool) {
    return size ? (CUresult)memory_allocate((void **)result, size, kind, pool) : CUDA_ERROR_INVALID_VALUE;
}

// ---- Devices and contexts

static CUresult answer(int *result, int value) {
    *result = value;
    return CUDA_SUCCESS;
}

static bool is_device(int ordinal) { return ordinal >= 0 && ordinal < device_count(); }
static bool is_context(CUcontext context) { return is_device(context_device((Context)context)); }

CALL(cuInit, unsigned flags) { return CUDA_SUCCESS; }
CALL(cuDriverGetVersion, int *version) { return answer(version, CUDA_VERSION); }
CALL(cuDeviceGetCount, int *count) { return answer(count, device_count()); }
CALL(cuCtxGetDevice, CUdevice *device) { return answer(device, device_current()); }

CALL(cuDeviceGet, CUdevice *device, int ordinal) {
    return is_device(ordinal) ? answer(device, ordinal) : CUDA_ERROR_INVALID_DEVICE;
}

CALL(cuDeviceGetName, char *name, int length, CUdevice device) {
    (void)snprintf(name, (size_t)length, "gpulint simulated device");
    return CUDA_SUCCESS;
}

CALL(cuDevicePrimaryCtxRetain, CUcontext *context, CUdevice device) {
    if (!is_device(device)) return CUDA_ERROR_INVALID_DEVICE;
    *context = (CUcontext)context_primary(device);
    return CUDA_SUCCESS;
}

CALL(cuDevicePrimaryCtxRelease_v2, CUdevice device) { return CUDA_SUCCESS; }

CALL(cuDevicePrimaryCtxReset_v2, CUdevice device) {
    if (!is_device(device)) return CUDA_ERROR_INVALID_DEVICE;
    memory_free_context(context_primary(device));
    return CUDA_SUCCESS;
}

CALL(cuCtxPushCurrent_v2, CUcontext context) {
    if (!is_context(context)) return CUDA_ERROR_INVALID_CONTEXT;
    return context_push((Context)context) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CALL(cuCtxPopCurrent_v2, CUcontext *result) {
    Context popped = context_pop();
    if (result) *result = (CUcontext)popped;
    return popped ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CALL(cuCtxCreate_v2, CUcontext *context, unsigned flags, CUdevice device) {
    if (!is_device(device)) return CUDA_ERROR_INVALID_DEVICE;
    *context = (CUcontext)context_new(device);
    return cuCtxPushCurrent_v2(*context);
}

#if CUDA_VERSION >= 11040
CALL(cuCtxCreate_v3, CUcontext *context, CUexecAffinityParam *affinities, int count, unsigned flags,
     CUdevice device) {
    return cuCtxCreate_v2(context, flags, device);
}
#endif

#if CUDA_VERSION >= 12050
CALL(cuCtxCreate_v4, CUcontext *context, CUctxCreateParams *parameters, unsigned flags, CUdevice device) {
    return cuCtxCreate_v2(context, flags, device);
}
#endif

CALL(cuCtxGetCurrent, CUcontext *context) {
    *context = (CUcontext)context_current();
    return CUDA_SUCCESS;
}

CALL(cuCtxSetCurrent, CUcontext context) {
    if (context && !is_context(context)) return CUDA_ERROR_INVALID_CONTEXT;
    if (context)
        context_set_current((Context)context);
    else
        (void)context_pop();
    return CUDA_SUCCESS;
}

CALL(cuCtxDestroy_v2, CUcontext context) {
    if (!is_context(context) || context_is_primary((Context)context)) return CUDA_ERROR_INVALID_CONTEXT;
    memory_free_context((Context)context);
    if (context_current() == (Context)context) (void)context_pop();
    return CUDA_SUCCESS;
}

CALL(cuCtxSynchronize, void) { return (CUresult)cudaDeviceSynchronize(); }

CALL(cuGetErrorName, CUresult status, const char **name) {
    *name = cudaGetErrorName((cudaError_t)status);
    return CUDA_SUCCESS;
}

CALL(cuGetErrorString, CUresult status, const char **text) {
    *text = cudaGetErrorString((cudaError_t)status);
    return CUDA_SUCCESS;
}

// ---- Memory

CALL(cuMemAlloc_v2, CUdeviceptr *result, size_t size) { return allocate(result, size, KIND_DEVICE, NULL); }
CALL(cuMemAllocManaged, CUdeviceptr *result, size_t size, unsigned flags) {
    return allocate(result, size, KIND_MANAGED, NULL);
}
CALL(cuMemAllocAsync, CUdeviceptr *result, size_t size, CUstream stream) {
    return cuMemAllocFromPoolAsync(result, size, NULL, stream);
}
CALL(cuMemAllocHost_v2, void **result, size_t size) {
    return (CUresult)memory_allocate(result, size, KIND_PINNED, NULL);
}
CALL(cuMemHostAlloc, void **result, size_t size, unsigned flags) { return cuMemAllocHost_v2(result, size); }

CALL(cuMemAllocFromPoolAsync, CUdeviceptr *result, size_t size, CUmemoryPool pool, CUstream stream) {
    CUresult status = allocate(result, size, KIND_POOL, pool);
    if (status == CUDA_SUCCESS) ordering_allocate(stream, host(*result));
    return status;
}

CALL(cuMemAllocPitch_v2, CUdeviceptr *result, size_t *pitch, size_t width, size_t height, unsigned element) {
    return (CUresult)memory_allocate_rows((void **)result, pitch, width, height);
}

static CUresult free_now(void *pointer, TraceKind kind) {
    ordering_free_now(pointer);
    return (CUresult)memory_free(pointer, kind);
}

CALL(cuMemFree_v2, CUdeviceptr pointer) { return free_now(host(pointer), KIND_DEVICE); }
CALL(cuMemFreeAsync, CUdeviceptr pointer, CUstream stream) {
    ordering_free(stream, host(pointer));
    return (CUresult)memory_free(host(pointer), KIND_DEVICE);
}
CALL(cuMemFreeHost, void *pointer) { return free_now(pointer, KIND_PINNED); }

CALL(cuMemHostRegister_v2, void *pointer, size_t size, unsigned flags) {
    return (CUresult)memory_register(pointer, size);
}
CALL(cuMemHostUnregister, void *pointer) { return free_now(pointer, KIND_REGISTERED); }
CALL(cuMemHostGetDevicePointer_v2, CUdeviceptr *result, void *pointer, unsigned flags) {
    return (CUresult)cudaHostGetDevicePointer((void **)result, pointer, flags);
}

CALL(cuMemGetInfo_v2, size_t *free_bytes, size_t *total) {
    device_memory(free_bytes, total);
    return CUDA_SUCCESS;
}

CALL(cuDeviceTotalMem_v2, size_t *total, CUdevice device) { return cuMemGetInfo_v2(NULL, total); }

static CUresult queue_copy(void *to, const void *from, size_t size, CUstream stream) {
    if (size) ordering_queue(stream, to, from);
    return (CUresult)memory_copy(to, from, size);
}

static CUresult copy_and_wait(void *to, const void *from, size_t size) {
    CUresult status = queue_copy(to, from, size, NULL);
    ordering_finish(NULL);
    return status;
}

CALL(cuMemcpyDtoD_v2, CUdeviceptr to, CUdeviceptr from, size_t size) {
    return queue_copy(host(to), host(from), size, NULL);
}
CALL(cuMemcpyHtoD_v2, CUdeviceptr to, const void *from, size_t size) {
    return copy_and_wait(host(to), from, size);
}
CALL(cuMemcpyDtoH_v2, void *to, CUdeviceptr from, size_t size) { return copy_and_wait(to, host(from), size); }
CALL(cuMemcpyDtoDAsync_v2, CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
    return queue_copy(host(to), host(from), size, stream);
}
CALL(cuMemcpyHtoDAsync_v2, CUdeviceptr to, const void *from, size_t size, CUstream stream) {
    return queue_copy(host(to), from, size, stream);
}
CALL(cuMemcpyDtoHAsync_v2, void *to, CUdeviceptr from, size_t size, CUstream stream) {
    return queue_copy(to, host(from), size, stream);
}
CALL(cuMemsetD8_v2, CUdeviceptr to, unsigned char value, size_t count) {
    ordering_queue(NULL, NULL, NULL);
    return (CUresult)memory_fill(host(to), &value, sizeof value, count);
}
CALL(cuMemsetD32_v2, CUdeviceptr to, unsigned value, size_t count) {
    ordering_queue(NULL, NULL, NULL);
    return (CUresult)memory_fill(host(to), &value, sizeof value, count);
}

// ---- Virtual memory. A mapping keeps its physical memory on the books, but has contents of its own.

typedef struct Mapping {
    CUdeviceptr address;
    size_t bytes;
    CUmemGenericAllocationHandle physical;
    struct Mapping *next;
} Mapping;

static pthread_mutex_t mappings_lock = PTHREAD_MUTEX_INITIALIZER;
static Mapping *mappings;

CALL(cuMemGetAllocationGranularity, size_t *result, const CUmemAllocationProp *properties,
     CUmemAllocationGranularity_flags option) {
    *result = PAGE_BYTES;
    return CUDA_SUCCESS;
}

CALL(cuMemAddressReserve, CUdeviceptr *result, size_t size, size_t alignment, CUdeviceptr wish,
     unsigned long long flags) {
    void *start =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
    *result = (CUdeviceptr)start;
    return CUDA_SUCCESS;
}

CALL(cuMemAddressFree, CUdeviceptr address, size_t size) {
    return munmap(host(address), size) == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CALL(cuMemCreate, CUmemGenericAllocationHandle *result, size_t size, const CUmemAllocationProp *properties,
     unsigned long long flags) {
    return size % PAGE_BYTES ? CUDA_ERROR_INVALID_VALUE : allocate(result, size, KIND_PHYSICAL, NULL);
}

CALL(cuMemRelease, CUmemGenericAllocationHandle handle) {
    return (CUresult)memory_free(host(handle), KIND_PHYSICAL);
}
CALL(cuMemSetAccess, CUdeviceptr address, size_t size, const CUmemAccessDesc *access, size_t count) {
    return CUDA_SUCCESS;
}

CALL(cuMemMap, CUdeviceptr address, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
     unsigned long long flags) {
    Mapping *mapping = malloc(sizeof *mapping);
    if (!mapping) return CUDA_ERROR_OUT_OF_MEMORY;
    if (memory_retain(host(handle)) != cudaSuccess) {
        free(mapping);
        return CUDA_ERROR_INVALID_VALUE;
    }
    pthread_mutex_lock(&mappings_lock);
    *mapping = (Mapping){address, size, handle, mappings};
    mappings = mapping;
    pthread_mutex_unlock(&mappings_lock);
    return CUDA_SUCCESS;
}

CALL(cuMemRetainAllocationHandle, CUmemGenericAllocationHandle *result, void *address) {
    pthread_mutex_lock(&mappings_lock);
    const Mapping *mapping = mappings;
    while (mapping && (CUdeviceptr)address - mapping->address >= mapping->bytes) mapping = mapping->next;
    CUresult status = mapping ? (CUresult)memory_retain(host(mapping->physical)) : CUDA_ERROR_INVALID_VALUE;
    if (status == CUDA_SUCCESS) *result = mapping->physical;
    pthread_mutex_unlock(&mappings_lock);
    return status;
}

CALL(cuMemUnmap, CUdeviceptr address, size_t size) {
    pthread_mutex_lock(&mappings_lock);
    for (Mapping **link = &mappings; *link;) {
        Mapping *mapping = *link;
        if (mapping->address - address >= size) {
            link = &mapping->next;
            continue;
        }
        (void)cuMemRelease(mapping->physical);
        *link = mapping->next;
        free(mapping);
    }
    pthread_mutex_unlock(&mappings_lock);
    return CUDA_SUCCESS;
}

// ---- Streams and events

CALL(cuStreamCreate, CUstream *result, unsigned flags) {
    return (CUresult)cudaStreamCreateWithFlags(result, flags);
}
CALL(cuStreamCreateWithPriority, CUstream *result, unsigned flags, int priority) {
    return cuStreamCreate(result, flags);
}
CALL(cuStreamDestroy_v2, CUstream stream) { return (CUresult)cudaStreamDestroy(stream); }
CALL(cuStreamSynchronize, CUstream stream) { return (CUresult)cudaStreamSynchronize(stream); }
CALL(cuEventCreate, CUevent *result, unsigned flags) { return (CUresult)cudaEventCreate(result); }
CALL(cuEventDestroy_v2, CUevent event) { return (CUresult)cudaEventDestroy(event); }
CALL(cuEventRecord, CUevent event, CUstream stream) { return (CUresult)cudaEventRecord(event, stream); }
CALL(cuEventSynchronize, CUevent event) { return (CUresult)cudaEventSynchronize(event); }
CALL(cuStreamWaitEvent, CUstream stream, CUevent event, unsigned flags) {
    return (CUresult)cudaStreamWaitEvent(stream, event, flags);
}
CALL(cuStreamQuery, CUstream stream) { return (CUresult)cudaStreamQuery(stream); }
CALL(cuEventQuery, CUevent event) { return (CUresult)cudaEventQuery(event); }

ALSO_NAMED(cuMemAllocAsync, _ptsz);
ALSO_NAMED(cuMemAllocFromPoolAsync, _ptsz);
ALSO_NAMED(cuMemFreeAsync, _ptsz);
ALSO_NAMED(cuMemcpyDtoD_v2, _ptds);
ALSO_NAMED(cuMemcpyHtoD_v2, _ptds);
ALSO_NAMED(cuMemcpyDtoH_v2, _ptds);
ALSO_NAMED(cuMemsetD8_v2, _ptds);
ALSO_NAMED(cuMemsetD32_v2, _ptds);
ALSO_NAMED(cuStreamSynchronize, _ptsz);
