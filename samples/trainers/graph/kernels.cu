#include "kernels.h"

enum { THREADS = 256 };
#define FOR_EACH(i, n)                                                                                       \
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += gridDim.x * blockDim.x)

static int blocks(int n) { return (n + THREADS - 1) / THREADS; }

__global__ void fill_kernel(float *out, float value, int n) { FOR_EACH(i, n) out[i] = value; }

__global__ void gather_kernel(float *out, const float *in, int columns, int row_stride, int column_stride,
                              int n) {
    FOR_EACH(i, n) out[i] = in[i / columns * row_stride + i % columns * column_stride];
}

__global__ void pointwise_kernel(Pointwise operation, float *out, const float *a, const float *b, int period,
                                 int n) {
    FOR_EACH(i, n) {
        float x = a[i], y = b[i % period];
        out[i] = operation == POINTWISE_ADD ? x + y : operation == POINTWISE_SUB ? x - y : x * y;
    }
}

__global__ void tanh_kernel(float *values, int n) { FOR_EACH(i, n) values[i] = tanhf(values[i]); }

__global__ void tanh_slope_kernel(float *slope, const float *output, int n) {
    FOR_EACH(i, n) slope[i] = 1.0f - output[i] * output[i];
}

__global__ void dropout_mask_kernel(float *mask, float probability, unsigned seed, int n) {
    FOR_EACH(i, n) {
        unsigned hash = (seed + i) * 2654435761u;
        hash = (hash ^ (hash >> 15)) * 2246822519u;
        mask[i] = (hash >> 8) / 16777216.0f < probability ? 0.0f : 1.0f / (1.0f - probability);
    }
}

__global__ void row_squares_kernel(float *row_sums, const float *in, int rows, int columns) {
    FOR_EACH(row, rows) {
        float sum = 0.0f;
        for (int i = row * columns; i < (row + 1) * columns; i++) sum += in[i] * in[i];
        row_sums[row] = sum;
    }
}

__global__ void scaled_sum_kernel(float *sum, const float *in, float scale, int n) {
    FOR_EACH(i, n) atomicAdd(sum, scale * in[i]);
}

__global__ void adam_kernel(float *weights, float *m, float *v, const float *grad, float rate, float step,
                            int n) {
    FOR_EACH(i, n) {
        m[i] = 0.9f * m[i] + 0.1f * grad[i];
        v[i] = 0.999f * v[i] + 0.001f * grad[i] * grad[i];
        float mean = m[i] / (1.0f - powf(0.9f, step)), variance = v[i] / (1.0f - powf(0.999f, step));
        weights[i] -= rate * mean / (sqrtf(variance) + 1e-8f);
    }
}

void launch_fill(float *out, float value, int n, cudaStream_t stream) {
    fill_kernel<<<blocks(n), THREADS, 0, stream>>>(out, value, n);
}

void launch_gather(float *out, const float *in, int columns, int row_stride, int column_stride, int n,
                   cudaStream_t stream) {
    gather_kernel<<<blocks(n), THREADS, 0, stream>>>(out, in, columns, row_stride, column_stride, n);
}

void launch_pointwise(Pointwise operation, float *out, const float *a, const float *b, int period, int n,
                      cudaStream_t stream) {
    pointwise_kernel<<<blocks(n), THREADS, 0, stream>>>(operation, out, a, b, period, n);
}

void launch_tanh(float *values, int n, cudaStream_t stream) {
    tanh_kernel<<<blocks(n), THREADS, 0, stream>>>(values, n);
}

void launch_tanh_slope(float *slope, const float *output, int n, cudaStream_t stream) {
    tanh_slope_kernel<<<blocks(n), THREADS, 0, stream>>>(slope, output, n);
}

void launch_dropout_mask(float *mask, float probability, unsigned seed, int n, cudaStream_t stream) {
    dropout_mask_kernel<<<blocks(n), THREADS, 0, stream>>>(mask, probability, seed, n);
}

void launch_mean_square(float *mean, float *row_sums, const float *in, int rows, int columns,
                        cudaStream_t stream) {
    row_squares_kernel<<<blocks(rows), THREADS, 0, stream>>>(row_sums, in, rows, columns);
    scaled_sum_kernel<<<blocks(rows), THREADS, 0, stream>>>(mean, row_sums, 1.0f / (rows * columns), rows);
}

void launch_adam(float *weights, float *m, float *v, const float *grad, float rate, int step, int n,
                 cudaStream_t stream) {
    adam_kernel<<<blocks(n), THREADS, 0, stream>>>(weights, m, v, grad, rate, step, n);
}
