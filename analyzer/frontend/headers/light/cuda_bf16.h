// bfloat16, as far as host code uses it.
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#ifdef __cplusplus
#include <cuda_fp16.h>
#define __CUDA_BF16_TYPES_EXIST__

extern "C++" {
GPULINT_NARROW_FLOAT(__nv_bfloat16, __nv_bfloat162, unsigned short)
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
__host__ __device__ __nv_bfloat16 __float2bfloat16(float), __float2bfloat16_rn(float), __double2bfloat16(double);
__host__ __device__ __nv_bfloat162 __float2bfloat162_rn(float), __floats2bfloat162_rn(float, float);
__host__ __device__ float __bfloat162float(__nv_bfloat16);
}
#endif

#endif
