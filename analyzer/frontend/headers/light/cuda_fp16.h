// Half precision, as far as host code uses it.
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#ifdef __cplusplus
#include <gpulint_narrow_floats.h>
#define __CUDA_FP16_TYPES_EXIST__

extern "C++" {
GPULINT_NARROW_FLOAT(__half, __half2, unsigned short)
typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
__host__ __device__ __half __float2half(float), __float2half_rn(float), __double2half(double);
__host__ __device__ __half2 __float2half2_rn(float), __floats2half2_rn(float, float), make_half2(__half, __half);
__host__ __device__ float __half2float(__half);
__host__ __device__ float2 __half22float2(__half2);
}
#endif

#endif
