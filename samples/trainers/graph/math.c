// Arithmetic that records no graph.
#include "kernels.h"
#include "tensor.h"

Tensor *tensor_full(int rows, int columns, float value) {
    Tensor *result = tensor_empty(rows, columns, DEVICE_CUDA);
    launch_fill(tensor_data(result), value, rows * columns, current_stream());
    return result;
}

Tensor *tensor_uniform(int rows, int columns, float bound) {
    Tensor *result = tensor_empty(rows, columns, DEVICE_CPU);
    float *values = tensor_data(result);
    for (int i = 0; i < rows * columns; i++) values[i] = bound * (2.0f * rand() / (float)RAND_MAX - 1.0f);
    return result;
}

// `b` is repeated if it is one row or one number.
static Tensor *pointwise(Pointwise operation, Tensor *a, Tensor *b) {
    a = tensor_contiguous(a);
    b = tensor_contiguous(b);
    Tensor *result = tensor_empty(a->size[0], a->size[1], DEVICE_CUDA);
    launch_pointwise(operation, tensor_data(result), tensor_data(a), tensor_data(b), tensor_numel(b),
                     tensor_numel(a), current_stream());
    tensor_release(a);
    tensor_release(b);
    return result;
}

Tensor *tensor_add(Tensor *a, Tensor *b) { return pointwise(POINTWISE_ADD, a, b); }
Tensor *tensor_sub(Tensor *a, Tensor *b) { return pointwise(POINTWISE_SUB, a, b); }
Tensor *tensor_mul(Tensor *a, Tensor *b) { return pointwise(POINTWISE_MUL, a, b); }

Tensor *tensor_matmul(Tensor *a, Tensor *b) {
    REQUIRE(a->size[1] == b->size[0]);
    const int rows = a->size[0], inner = a->size[1], columns = b->size[1];
    const float one = 1.0f, zero = 0.0f;
    Tensor *left = tensor_contiguous(a);
    Tensor *right = tensor_contiguous(b);
    Tensor *product = tensor_empty(rows, columns, DEVICE_CUDA);
    // cuBLAS stores by column, so the factors trade places.
    BLAS_CHECK(cublasSgemm(current_blas(), CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, inner, &one,
                           tensor_data(right), columns, tensor_data(left), inner, &zero, tensor_data(product),
                           columns));
    tensor_release(left);
    tensor_release(right);
    return product;
}

Tensor *tensor_sum_rows(Tensor *self) {
    Tensor *row_of_ones = context_ones(self->size[0]);
    Tensor *sums = tensor_matmul(row_of_ones, self);
    tensor_release(row_of_ones);
    return sums;
}

Tensor *tensor_mean_square(Tensor *self) {
    Tensor *values = tensor_contiguous(self);
    Tensor *mean = tensor_empty(1, 1, DEVICE_CUDA);
    float *row_sums = context_workspace(values->size[0]);
    CUDA_CHECK(cudaMemsetAsync(tensor_data(mean), 0, sizeof(float), current_stream()));
    launch_mean_square(tensor_data(mean), row_sums, tensor_data(values), values->size[0], values->size[1],
                       current_stream());
    tensor_release(values);
    return mean;
}

float tensor_item(const Tensor *self) {
    float *value = context_staging();
    CUDA_CHECK(cudaMemcpyAsync(value, tensor_data(self), sizeof *value, cudaMemcpyDefault, current_stream()));
    CUDA_CHECK(cudaStreamSynchronize(current_stream()));
    return *value;
}
