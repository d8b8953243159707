#ifndef UR_KERNELS_H
#define UR_KERNELS_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

void k_fill(float *x, float value, int n, cudaStream_t stream);
void k_tanh(float *x, int n, cudaStream_t stream);
void k_tanh_backward(float *grad, const float *y, int n, cudaStream_t stream);
void k_sum_squares(float *sum, float *row_sums, const float *x, int rows, int cols, cudaStream_t stream);
void k_momentum(float *w, float *velocity, float *grad, float rate, int n, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
