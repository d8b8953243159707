// cuBLASLt's handle and descriptors.
#include "wrappers/libraries/handles.h"

// clang-format off
PAIR(cublasLtCreate, cublasLtDestroy, KIND_HANDLE)
PAIR(cublasLtMatmulPreferenceCreate, cublasLtMatmulPreferenceDestroy, KIND_DESCRIPTOR)
CREATE(cublasLtMatmulDescCreate, KIND_DESCRIPTOR, (void **result, int compute, int scale), (result, compute, scale))
DESTROY(cublasLtMatmulDescDestroy, KIND_DESCRIPTOR, void *)
CREATE(cublasLtMatrixLayoutCreate, KIND_DESCRIPTOR,
       (void **result, int type, uint64_t rows, uint64_t columns, int64_t stride), (result, type, rows, columns, stride))
DESTROY(cublasLtMatrixLayoutDestroy, KIND_DESCRIPTOR, void *)
CREATE(cublasLtMatrixTransformDescCreate, KIND_DESCRIPTOR, (void **result, int scale), (result, scale))
DESTROY(cublasLtMatrixTransformDescDestroy, KIND_DESCRIPTOR, void *)
