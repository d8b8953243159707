// The 8-bit floating-point types, as far as host code uses them.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include <cuda_bf16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__
extern "C++" {
GPULINT_NARROW_FLOAT(__nv_fp8_e4m3, __nv_fp8x2_e4m3, unsigned char)
GPULINT_NARROW_FLOAT(__nv_fp8_e5m2, __nv_fp8x2_e5m2, unsigned char)
GPULINT_NARROW_FLOAT(__nv_fp8_e8m0, __nv_fp8x2_e8m0, unsigned char)
}
#endif

#endif
