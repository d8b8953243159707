// cuSPARSE's handle, descriptors and products.
#ifndef CUSPARSE_H_
#define CUSPARSE_H_

#include <cuComplex.h>
#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stdint.h>

#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VERSION 12600
#define CUSPARSEAPI

typedef enum {
    CUSPARSE_STATUS_SUCCESS, CUSPARSE_STATUS_NOT_INITIALIZED, CUSPARSE_STATUS_ALLOC_FAILED, CUSPARSE_STATUS_INVALID_VALUE,
    CUSPARSE_STATUS_ARCH_MISMATCH, CUSPARSE_STATUS_MAPPING_ERROR, CUSPARSE_STATUS_EXECUTION_FAILED, CUSPARSE_STATUS_INTERNAL_ERROR,
    CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED, CUSPARSE_STATUS_ZERO_PIVOT, CUSPARSE_STATUS_NOT_SUPPORTED
} cusparseStatus_t;
typedef enum { CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_TRANSPOSE, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE } cusparseOperation_t;
typedef enum { CUSPARSE_MATRIX_TYPE_GENERAL, CUSPARSE_MATRIX_TYPE_SYMMETRIC, CUSPARSE_MATRIX_TYPE_HERMITIAN, CUSPARSE_MATRIX_TYPE_TRIANGULAR } cusparseMatrixType_t;
typedef enum { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE } cusparseIndexBase_t;
typedef enum { CUSPARSE_INDEX_16U = 1, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_64I } cusparseIndexType_t;
typedef enum { CUSPARSE_ORDER_COL = 1, CUSPARSE_ORDER_ROW } cusparseOrder_t;
typedef enum { CUSPARSE_SPMV_ALG_DEFAULT } cusparseSpMVAlg_t;
typedef enum { CUSPARSE_SPMM_ALG_DEFAULT } cusparseSpMMAlg_t;

typedef struct cusparseContext *cusparseHandle_t;
typedef struct cusparseMatDescr *cusparseMatDescr_t;
#define GPULINT_DESCRIPTOR(Name) \
    typedef struct cusparse##Name##Descr *cusparse##Name##Descr_t; \
    typedef const struct cusparse##Name##Descr *cusparseConst##Name##Descr_t; \
    cusparseStatus_t cusparseDestroy##Name(cusparseConst##Name##Descr_t);
#define GPULINT_SOLVER(Name) \
    typedef struct cusparse##Name##Descr *cusparse##Name##Descr_t; \
    cusparseStatus_t cusparse##Name##_createDescr(cusparse##Name##Descr_t *), cusparse##Name##_destroyDescr(cusparse##Name##Descr_t);

#ifdef __cplusplus
extern "C" {
#endif
GPULINT_DESCRIPTOR(SpMat)
GPULINT_DESCRIPTOR(DnMat)
GPULINT_DESCRIPTOR(SpVec)
GPULINT_DESCRIPTOR(DnVec)
GPULINT_SOLVER(SpSV)
GPULINT_SOLVER(SpSM)
GPULINT_SOLVER(SpGEMM)
#undef GPULINT_DESCRIPTOR
#undef GPULINT_SOLVER

cusparseStatus_t cusparseCreate(cusparseHandle_t *), cusparseDestroy(cusparseHandle_t), cusparseSetStream(cusparseHandle_t, cudaStream_t);
const char *cusparseGetErrorString(cusparseStatus_t);
cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *), cusparseDestroyMatDescr(cusparseMatDescr_t);
cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t, cusparseMatrixType_t), cusparseSetMatIndexBase(cusparseMatDescr_t, cusparseIndexBase_t);
cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t *, int64_t, int64_t, int64_t, void *, void *, void *, cusparseIndexType_t, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType);
cusparseStatus_t cusparseCreateCsc(cusparseSpMatDescr_t *, int64_t, int64_t, int64_t, void *, void *, void *, cusparseIndexType_t, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType);
cusparseStatus_t cusparseCreateCoo(cusparseSpMatDescr_t *, int64_t, int64_t, int64_t, void *, void *, void *, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType);
cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t *, int64_t, int64_t, int64_t, void *, cudaDataType, cusparseOrder_t);
cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t *, int64_t, void *, cudaDataType);
cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t, void *), cusparseDnVecGetValues(cusparseDnVecDescr_t, void **);
cusparseStatus_t cusparseSpMV_bufferSize(cusparseHandle_t, cusparseOperation_t, const void *, cusparseConstSpMatDescr_t, cusparseConstDnVecDescr_t,
                                         const void *, cusparseDnVecDescr_t, cudaDataType, cusparseSpMVAlg_t, size_t *);
cusparseStatus_t cusparseSpMV(cusparseHandle_t, cusparseOperation_t, const void *, cusparseConstSpMatDescr_t, cusparseConstDnVecDescr_t,
                              const void *, cusparseDnVecDescr_t, cudaDataType, cusparseSpMVAlg_t, void *);
#ifdef __cplusplus
}
#endif

#endif
