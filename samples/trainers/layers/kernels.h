// Launchers for contiguous arrays of `n` floats.
#pragma once

#include <cuda_runtime_api.h>

void launch_fill(float *out, float value, int n, cudaStream_t stream);
void launch_uniform(float *out, float bound, unsigned seed, int n, cudaStream_t stream);
void launch_dropout_mask(float *mask, float probability, unsigned seed, int n, cudaStream_t stream);
void launch_is_positive(float *out, const float *in, int n, cudaStream_t stream);
void launch_multiply(float *out, const float *a, const float *b, int n, cudaStream_t stream);
void launch_blend(float *out, float keep, const float *in, float take, int n, cudaStream_t stream);
void launch_add_row(float *out, const float *row, float scale, int columns, int n, cudaStream_t stream);
void launch_column_sums(float *sums, const float *in, int rows, int columns, cudaStream_t stream);
void launch_adam(float *weights, float *m, float *v, const float *grad, float rate, int step, int n,
                 cudaStream_t stream);
