// The driver's header, and the form of cuCtxCreate that CUDA 13 replaced.
#include_next <cuda.h>

#if CUDA_VERSION >= 13000 && !defined(GPULINT_DRIVER_REMOVED_H)
#define GPULINT_DRIVER_REMOVED_H
#ifdef __cplusplus
extern "C++" CUresult cuCtxCreate(CUcontext *, unsigned, CUdevice);
#else
__attribute__((overloadable)) CUresult cuCtxCreate(CUcontext *, unsigned, CUdevice);
#endif
#endif
