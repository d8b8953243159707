// HIP's runtime. The real header needs HIP's own compiler, or a platform to be chosen, so this one always serves.
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H

#include <stddef.h>
#include <stdint.h>
#include <vector_types.h>

#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 0
#define HIP_VERSION 60000000

typedef enum hipError_t { hipSuccess, hipErrorInvalidValue, hipErrorOutOfMemory, hipErrorMemoryAllocation = 2, hipErrorNoDevice = 100, hipErrorNotReady = 600 } hipError_t;
typedef enum hipMemcpyKind { hipMemcpyHostToHost, hipMemcpyHostToDevice, hipMemcpyDeviceToHost, hipMemcpyDeviceToDevice, hipMemcpyDefault } hipMemcpyKind;
typedef struct ihipStream_t *hipStream_t;
typedef struct ihipEvent_t *hipEvent_t;
typedef struct ihipMemPoolHandle_t *hipMemPool_t;
typedef struct ihipGraph *hipGraph_t;
typedef struct hipGraphExec *hipGraphExec_t;
typedef struct ihipModule_t *hipModule_t;
typedef void *hipDeviceptr_t;
// The members that an earlier parse missed.
#ifndef GPULINT_MORE_hipDeviceProp_t
#define GPULINT_MORE_hipDeviceProp_t
#endif
typedef struct hipDeviceProp_t {
    char name[256], gcnArchName[256];
    size_t totalGlobalMem, sharedMemPerBlock;
    int major, minor, multiProcessorCount, warpSize, maxThreadsPerBlock, clockRate GPULINT_MORE_hipDeviceProp_t;
} hipDeviceProp_t;
#define hipHostMallocDefault 0
#define hipHostMallocPortable 1
#define hipHostMallocMapped 2
#define hipHostRegisterDefault 0
#define hipMemAttachGlobal 1
#define hipStreamDefault 0
#define hipStreamNonBlocking 1
#define hipEventDefault 0
#define hipEventDisableTiming 2

#ifdef __cplusplus
#define GPULINT_OR(value) = value
#else
#define GPULINT_OR(value)
#endif

#ifdef __cplusplus
extern "C" {
#endif
hipError_t hipMalloc(void **, size_t), hipExtMallocWithFlags(void **, size_t, unsigned), hipMallocPitch(void **, size_t *, size_t, size_t);
hipError_t hipMallocManaged(void **, size_t, unsigned GPULINT_OR(hipMemAttachGlobal)), hipFree(void *);
hipError_t hipMallocAsync(void **, size_t, hipStream_t), hipFreeAsync(void *, hipStream_t), hipMemPoolTrimTo(hipMemPool_t, size_t);
hipError_t hipHostMalloc(void **, size_t, unsigned GPULINT_OR(0)), hipHostAlloc(void **, size_t, unsigned), hipMallocHost(void **, size_t);
hipError_t hipHostFree(void *), hipFreeHost(void *), hipHostRegister(void *, size_t, unsigned), hipHostUnregister(void *);
hipError_t hipMemcpy(void *, const void *, size_t, hipMemcpyKind), hipMemcpyAsync(void *, const void *, size_t, hipMemcpyKind, hipStream_t GPULINT_OR(0));
hipError_t hipMemset(void *, int, size_t), hipMemsetAsync(void *, int, size_t, hipStream_t GPULINT_OR(0)), hipMemGetInfo(size_t *, size_t *);
hipError_t hipStreamCreate(hipStream_t *), hipStreamCreateWithFlags(hipStream_t *, unsigned), hipStreamDestroy(hipStream_t), hipStreamSynchronize(hipStream_t);
hipError_t hipEventCreate(hipEvent_t *), hipEventCreateWithFlags(hipEvent_t *, unsigned), hipEventDestroy(hipEvent_t), hipEventSynchronize(hipEvent_t);
hipError_t hipEventRecord(hipEvent_t, hipStream_t GPULINT_OR(0)), hipEventElapsedTime(float *, hipEvent_t, hipEvent_t);
hipError_t hipSetDevice(int), hipGetDevice(int *), hipGetDeviceCount(int *), hipGetDeviceProperties(hipDeviceProp_t *, int);
hipError_t hipDeviceSynchronize(void), hipDeviceReset(void), hipGetLastError(void), hipPeekAtLastError(void);
const char *hipGetErrorString(hipError_t), *hipGetErrorName(hipError_t);
#ifdef __cplusplus
}
#endif
#undef GPULINT_OR

#ifdef __cplusplus
extern "C++" {
template <class T> hipError_t hipMalloc(T **p, size_t n) { return ::hipMalloc((void **)p, n); }
template <class T> hipError_t hipHostMalloc(T **, size_t, unsigned = 0);
template <class T> hipError_t hipMallocManaged(T **, size_t, unsigned = hipMemAttachGlobal);
template <class T> hipError_t hipMallocAsync(T **, size_t, hipStream_t);
template <class T> hipError_t hipMallocPitch(T **, size_t *, size_t, size_t);
}
#endif

#endif
