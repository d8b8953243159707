// The cuBLAS interface that takes a handle.
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#include <cublas_api.h>

#ifdef __cplusplus
extern "C" {
#endif
cublasStatus_t cublasCreate(cublasHandle_t *), cublasDestroy(cublasHandle_t);
cublasStatus_t cublasSetStream(cublasHandle_t, cudaStream_t), cublasGetStream(cublasHandle_t, cudaStream_t *);
cublasStatus_t cublasSetWorkspace(cublasHandle_t, void *, size_t), cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t);

#define GPULINT_BLAS(P, T) \
    cublasStatus_t cublas##P##axpy(cublasHandle_t, int, const T *, const T *, int, T *, int); \
    cublasStatus_t cublas##P##scal(cublasHandle_t, int, const T *, T *, int); \
    cublasStatus_t cublas##P##copy(cublasHandle_t, int, const T *, int, T *, int); \
    cublasStatus_t cublas##P##gemv(cublasHandle_t, cublasOperation_t, int, int, const T *, const T *, int, const T *, int, const T *, T *, int); \
    cublasStatus_t cublas##P##geam(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, const T *, const T *, int, const T *, const T *, int, T *, int); \
    cublasStatus_t cublas##P##gemm(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const T *, const T *, int, const T *, int, const T *, T *, int); \
    cublasStatus_t cublas##P##gemmBatched(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const T *, const T *const *, int, \
                                          const T *const *, int, const T *, T *const *, int, int); \
    cublasStatus_t cublas##P##gemmStridedBatched(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const T *, const T *, int, \
                                                 long long, const T *, int, long long, const T *, T *, int, long long, int);
#define GPULINT_REAL_BLAS(P, T) \
    GPULINT_BLAS(P, T) \
    cublasStatus_t cublas##P##dot(cublasHandle_t, int, const T *, int, const T *, int, T *); \
    cublasStatus_t cublas##P##nrm2(cublasHandle_t, int, const T *, int, T *), cublas##P##asum(cublasHandle_t, int, const T *, int, T *); \
    cublasStatus_t cublas##P##ger(cublasHandle_t, int, int, const T *, const T *, int, const T *, int, T *, int);
GPULINT_REAL_BLAS(S, float)
GPULINT_REAL_BLAS(D, double)
GPULINT_BLAS(C, cuComplex)
GPULINT_BLAS(Z, cuDoubleComplex)
#undef GPULINT_BLAS
#undef GPULINT_REAL_BLAS
#ifdef __cplusplus
}
#endif

#endif
