// The state and the checks of Torch's THC library. Its build generates this header.
#ifndef THC_GENERAL_INC
#define THC_GENERAL_INC

#include <THGeneral.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>

#define THC_EXTERNC TH_EXTERNC
#define THC_API TH_EXTERNC
#define THC_CLASS

typedef struct THCState THCState;
typedef struct THCStream THCStream;
typedef struct _THCDeviceAllocator THCDeviceAllocator;

#define THCudaCheck(status) __THCudaCheck(status, __FILE__, __LINE__)
#define THCublasCheck(status) __THCublasCheck(status, __FILE__, __LINE__)
#define THCAssertSameGPU(holds) THAssert(holds)
THC_API void __THCudaCheck(cudaError_t, const char *, int), __THCublasCheck(cublasStatus_t, const char *, int);
THC_API cudaError_t THCudaMalloc(THCState *, void **, size_t), THCudaFree(THCState *, void *);
THC_API cudaStream_t THCState_getCurrentStream(THCState *);
THC_API cublasHandle_t THCState_getCurrentBlasHandle(THCState *);
THC_API struct cudaDeviceProp *THCState_getCurrentDeviceProperties(THCState *);

#endif
