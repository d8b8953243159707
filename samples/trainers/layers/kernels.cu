#include "kernels.h"

constexpr int THREADS = 256;
#define FOR_EACH(i, n)                                                                                       \
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += gridDim.x * blockDim.x)

static int blocks(int n) { return (n + THREADS - 1) / THREADS; }

__device__ static float random_fraction(unsigned seed, unsigned i) {
    unsigned bits = (seed * 2654435761u) ^ (i * 2246822519u);
    bits = (bits ^ (bits >> 15)) * 3266489917u;
    return (bits >> 8) / 16777216.0f;
}

__global__ void fill_kernel(float *out, float value, int n) { FOR_EACH(i, n) out[i] = value; }

__global__ void uniform_kernel(float *out, float bound, unsigned seed, int n) {
    FOR_EACH(i, n) out[i] = (2 * random_fraction(seed, i) - 1) * bound;
}

__global__ void dropout_mask_kernel(float *mask, float probability, unsigned seed, int n) {
    FOR_EACH(i, n) mask[i] = random_fraction(seed, i) < probability ? 0 : 1 / (1 - probability);
}

__global__ void is_positive_kernel(float *out, const float *in, int n) { FOR_EACH(i, n) out[i] = in[i] > 0; }

__global__ void multiply_kernel(float *out, const float *a, const float *b, int n) {
    FOR_EACH(i, n) out[i] = a[i] * b[i];
}

__global__ void blend_kernel(float *out, float keep, const float *in, float take, int n) {
    FOR_EACH(i, n) out[i] = keep * out[i] + take * in[i];
}

__global__ void add_row_kernel(float *out, const float *row, float scale, int columns, int n) {
    FOR_EACH(i, n) out[i] += scale * row[i % columns];
}

__global__ void column_sums_kernel(float *sums, const float *in, int rows, int columns) {
    FOR_EACH(column, columns) {
        float sum = 0;
        for (int row = 0; row < rows; row++) sum += in[row * columns + column];
        sums[column] = sum;
    }
}

__global__ void adam_kernel(float *weights, float *m, float *v, const float *grad, float rate, int step,
                            int n) {
    FOR_EACH(i, n) {
        m[i] = 0.9f * m[i] + 0.1f * grad[i];
        v[i] = 0.999f * v[i] + 0.001f * grad[i] * grad[i];
        float mean = m[i] / (1 - powf(0.9f, step)), variance = v[i] / (1 - powf(0.999f, step));
        weights[i] -= rate * mean / (sqrtf(variance) + 1e-8f);
    }
}

void launch_fill(float *out, float value, int n, cudaStream_t stream) {
    fill_kernel<<<blocks(n), THREADS, 0, stream>>>(out, value, n);
}

void launch_uniform(float *out, float bound, unsigned seed, int n, cudaStream_t stream) {
    uniform_kernel<<<blocks(n), THREADS, 0, stream>>>(out, bound, seed, n);
}

void launch_dropout_mask(float *mask, float probability, unsigned seed, int n, cudaStream_t stream) {
    dropout_mask_kernel<<<blocks(n), THREADS, 0, stream>>>(mask, probability, seed, n);
}

void launch_is_positive(float *out, const float *in, int n, cudaStream_t stream) {
    is_positive_kernel<<<blocks(n), THREADS, 0, stream>>>(out, in, n);
}

void launch_multiply(float *out, const float *a, const float *b, int n, cudaStream_t stream) {
    multiply_kernel<<<blocks(n), THREADS, 0, stream>>>(out, a, b, n);
}

void launch_blend(float *out, float keep, const float *in, float take, int n, cudaStream_t stream) {
    blend_kernel<<<blocks(n), THREADS, 0, stream>>>(out, keep, in, take, n);
}

void launch_add_row(float *out, const float *row, float scale, int columns, int n, cudaStream_t stream) {
    add_row_kernel<<<blocks(n), THREADS, 0, stream>>>(out, row, scale, columns, n);
}

void launch_column_sums(float *sums, const float *in, int rows, int columns, cudaStream_t stream) {
    column_sums_kernel<<<blocks(columns), THREADS, 0, stream>>>(sums, in, rows, columns);
}

void launch_adam(float *weights, float *m, float *v, const float *grad, float rate, int step, int n,
                 cudaStream_t stream) {
    adam_kernel<<<blocks(n), THREADS, 0, stream>>>(weights, m, v, grad, rate, step, n);
}
