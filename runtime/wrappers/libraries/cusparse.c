// cuSPARSE's handle and matrix descriptor.
#include "wrappers/libraries/handles.h"

// clang-format off
PAIR(cusparseCreate, cusparseDestroy, KIND_HANDLE)
PAIR(cusparseCreateMatDescr, cusparseDestroyMatDescr, KIND_DESCRIPTOR)
