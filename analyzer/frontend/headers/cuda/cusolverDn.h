// cuSOLVER's handles, and its LU and Cholesky solvers.
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include <cublas_v2.h>

#define CUSOLVER_COMMON_H_
#define CUSOLVER_VER_MAJOR 12
#define CUSOLVER_VERSION 12000

typedef enum {
    CUSOLVER_STATUS_SUCCESS, CUSOLVER_STATUS_NOT_INITIALIZED, CUSOLVER_STATUS_ALLOC_FAILED, CUSOLVER_STATUS_INVALID_VALUE,
    CUSOLVER_STATUS_ARCH_MISMATCH, CUSOLVER_STATUS_MAPPING_ERROR, CUSOLVER_STATUS_EXECUTION_FAILED, CUSOLVER_STATUS_INTERNAL_ERROR,
    CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED, CUSOLVER_STATUS_NOT_SUPPORTED, CUSOLVER_STATUS_ZERO_PIVOT, CUSOLVER_STATUS_INVALID_LICENSE
} cusolverStatus_t;
typedef enum { CUSOLVER_EIG_MODE_NOVECTOR, CUSOLVER_EIG_MODE_VECTOR } cusolverEigMode_t;
typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverSpContext *cusolverSpHandle_t;
typedef struct cusolverDnParams *cusolverDnParams_t;
typedef struct syevjInfo *syevjInfo_t;
typedef struct gesvdjInfo *gesvdjInfo_t;

#ifdef __cplusplus
extern "C" {
#endif
cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *), cusolverDnDestroy(cusolverDnHandle_t), cusolverDnSetStream(cusolverDnHandle_t, cudaStream_t);
cusolverStatus_t cusolverSpCreate(cusolverSpHandle_t *), cusolverSpDestroy(cusolverSpHandle_t);
cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *), cusolverDnDestroyParams(cusolverDnParams_t);
cusolverStatus_t cusolverDnCreateSyevjInfo(syevjInfo_t *), cusolverDnDestroySyevjInfo(syevjInfo_t);
cusolverStatus_t cusolverDnCreateGesvdjInfo(gesvdjInfo_t *), cusolverDnDestroyGesvdjInfo(gesvdjInfo_t);

#define GPULINT_SOLVERS(P, T) \
    cusolverStatus_t cusolverDn##P##getrf_bufferSize(cusolverDnHandle_t, int, int, T *, int, int *); \
    cusolverStatus_t cusolverDn##P##getrf(cusolverDnHandle_t, int, int, T *, int, T *, int *, int *); \
    cusolverStatus_t cusolverDn##P##getrs(cusolverDnHandle_t, cublasOperation_t, int, int, const T *, int, const int *, T *, int, int *); \
    cusolverStatus_t cusolverDn##P##potrf_bufferSize(cusolverDnHandle_t, cublasFillMode_t, int, T *, int, int *); \
    cusolverStatus_t cusolverDn##P##potrf(cusolverDnHandle_t, cublasFillMode_t, int, T *, int, T *, int, int *);
GPULINT_SOLVERS(S, float)
GPULINT_SOLVERS(D, double)
#undef GPULINT_SOLVERS
#ifdef __cplusplus
}
#endif

#endif
