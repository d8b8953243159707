// Complex numbers.
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <vector_types.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#ifdef __cplusplus
extern "C" {
#endif
__host__ __device__ float2 make_cuFloatComplex(float, float), make_cuComplex(float, float), cuConjf(float2);
__host__ __device__ double2 make_cuDoubleComplex(double, double), cuConj(double2);
__host__ __device__ float2 cuCaddf(float2, float2), cuCsubf(float2, float2), cuCmulf(float2, float2), cuCdivf(float2, float2);
__host__ __device__ double2 cuCadd(double2, double2), cuCsub(double2, double2), cuCmul(double2, double2), cuCdiv(double2, double2);
__host__ __device__ float cuCrealf(float2), cuCimagf(float2), cuCabsf(float2);
__host__ __device__ double cuCreal(double2), cuCimag(double2), cuCabs(double2);
#ifdef __cplusplus
}
#endif

#endif
