// The older cuBLAS interface, which has no handle.
#ifndef CUBLAS_H_
#define CUBLAS_H_

#include <cublas_api.h>
#include <cuda_runtime.h>

#define cublasStatus cublasStatus_t

#ifdef __cplusplus
extern "C" {
#endif
cublasStatus_t cublasInit(void), cublasShutdown(void), cublasGetError(void), cublasSetKernelStream(cudaStream_t);
cublasStatus_t cublasAlloc(int, int, void **), cublasFree(void *);
#ifdef __cplusplus
}
#endif

#endif
