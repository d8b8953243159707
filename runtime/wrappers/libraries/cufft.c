// cuFFT's plans, which are ints.
#include "wrappers/libraries/handles.h"

// clang-format off
CREATE(cufftCreate, KIND_HANDLE, (int *result), (result))
CREATE(cufftPlan1d, KIND_HANDLE, (int *result, int x, int type, int batch), (result, x, type, batch))
CREATE(cufftPlan2d, KIND_HANDLE, (int *result, int x, int y, int type), (result, x, y, type))
CREATE(cufftPlan3d, KIND_HANDLE, (int *result, int x, int y, int z, int type), (result, x, y, z, type))
CREATE(cufftPlanMany, KIND_HANDLE,
       (int *result, int rank, int *sizes, int *in, int in_stride, int in_distance, int *out, int out_stride,
        int out_distance, int type, int batch),
       (result, rank, sizes, in, in_stride, in_distance, out, out_stride, out_distance, type, batch))
DESTROY(cufftDestroy, KIND_HANDLE, int)
