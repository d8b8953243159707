// Launchers for contiguous arrays of `n` floats.
#ifndef KERNELS_H
#define KERNELS_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { POINTWISE_ADD, POINTWISE_SUB, POINTWISE_MUL } Pointwise;

void launch_fill(float *out, float value, int n, cudaStream_t stream);
void launch_gather(float *out, const float *in, int columns, int row_stride, int column_stride, int n,
                   cudaStream_t stream);
void launch_pointwise(Pointwise operation, float *out, const float *a, const float *b, int period, int n,
                      cudaStream_t stream);
void launch_tanh(float *values, int n, cudaStream_t stream);
void launch_tanh_slope(float *slope, const float *output, int n, cudaStream_t stream);
void launch_dropout_mask(float *mask, float probability, unsigned seed, int n, cudaStream_t stream);
void launch_mean_square(float *mean, float *row_sums, const float *in, int rows, int columns,
                        cudaStream_t stream); // adds to `mean`
void launch_adam(float *weights, float *m, float *v, const float *grad, float rate, int step, int n,
                 cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
