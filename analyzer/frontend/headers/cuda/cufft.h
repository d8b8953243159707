// cuFFT's plans and transforms.
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include <cuComplex.h>
#include <driver_types.h>
#include <library_types.h>

#define CUFFT_VERSION 12000
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef enum cufftResult_t {
    CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE, CUFFT_INTERNAL_ERROR,
    CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA, CUFFT_INVALID_DEVICE = 11,
    CUFFT_NO_WORKSPACE = 13, CUFFT_NOT_IMPLEMENTED, CUFFT_NOT_SUPPORTED = 16
} cufftResult;
typedef enum cufftType_t { CUFFT_C2C = 0x29, CUFFT_R2C, CUFFT_C2R = 0x2c, CUFFT_Z2Z = 0x69, CUFFT_D2Z, CUFFT_Z2D = 0x6c } cufftType;
typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

#ifdef __cplusplus
extern "C" {
#endif
cufftResult cufftCreate(cufftHandle *), cufftDestroy(cufftHandle);
cufftResult cufftPlan1d(cufftHandle *, int, cufftType, int), cufftPlan2d(cufftHandle *, int, int, cufftType);
cufftResult cufftPlan3d(cufftHandle *, int, int, int, cufftType);
cufftResult cufftPlanMany(cufftHandle *, int, int *, int *, int, int, int *, int, int, cufftType, int);
cufftResult cufftMakePlan1d(cufftHandle, int, cufftType, int, size_t *);
cufftResult cufftSetStream(cufftHandle, cudaStream_t), cufftSetWorkArea(cufftHandle, void *);
cufftResult cufftExecC2C(cufftHandle, cufftComplex *, cufftComplex *, int), cufftExecZ2Z(cufftHandle, cufftDoubleComplex *, cufftDoubleComplex *, int);
cufftResult cufftExecR2C(cufftHandle, float *, cufftComplex *), cufftExecC2R(cufftHandle, cufftComplex *, float *);
cufftResult cufftExecD2Z(cufftHandle, double *, cufftDoubleComplex *), cufftExecZ2D(cufftHandle, cufftDoubleComplex *, double *);
#ifdef __cplusplus
}
#endif

#endif
