// cuBLAS's handle.
#include "wrappers/libraries/handles.h"

// clang-format off
PAIR(cublasCreate_v2, cublasDestroy_v2, KIND_HANDLE)
