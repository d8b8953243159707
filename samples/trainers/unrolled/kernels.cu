#include "kernels.h"

#define GRID(n) ((n) + 255) / 256, 256, 0, stream
#define EACH(i, n) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += gridDim.x * blockDim.x)

__global__ void fill(float *x, float value, int n) { EACH(i, n) x[i] = value; }
__global__ void tanh_forward(float *x, int n) { EACH(i, n) x[i] = tanhf(x[i]); }
__global__ void tanh_backward(float *grad, const float *y, int n) { EACH(i, n) grad[i] *= 1 - y[i] * y[i]; }
__global__ void total(float *sum, const float *x, int n) { EACH(i, n) atomicAdd(sum, x[i]); }

__global__ void row_squares(float *sums, const float *x, int rows, int cols) {
    EACH(row, rows) {
        sums[row] = 0.0f;
        for (int i = row * cols; i < (row + 1) * cols; i++) sums[row] += x[i] * x[i];
    }
}

__global__ void momentum(float *w, float *velocity, float *grad, float rate, int n) {
    EACH(i, n) {
        velocity[i] = 0.9f * velocity[i] - rate * fminf(fmaxf(grad[i], -1.0f), 1.0f);
        w[i] += velocity[i];
        grad[i] = 0.0f;
    }
}

void k_fill(float *x, float value, int n, cudaStream_t stream) { fill<<<GRID(n)>>>(x, value, n); }
void k_tanh(float *x, int n, cudaStream_t stream) { tanh_forward<<<GRID(n)>>>(x, n); }

void k_tanh_backward(float *grad, const float *y, int n, cudaStream_t stream) {
    tanh_backward<<<GRID(n)>>>(grad, y, n);
}

void k_sum_squares(float *sum, float *row_sums, const float *x, int rows, int cols, cudaStream_t stream) {
    k_fill(sum, 0.0f, 1, stream);
    row_squares<<<GRID(rows)>>>(row_sums, x, rows, cols);
    total<<<GRID(rows)>>>(sum, row_sums, rows);
}

void k_momentum(float *w, float *velocity, float *grad, float rate, int n, cudaStream_t stream) {
    momentum<<<GRID(n)>>>(w, velocity, grad, rate, n);
}
