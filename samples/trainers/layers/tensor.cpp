#include "tensor.h"

#include "kernels.h"

Tensor::Tensor(int rows, int columns)
    : storage_(device_floats(rows * columns), [](float *floats) { cudaFree(floats); }), rows_(rows),
      columns_(columns) {}

Tensor Tensor::filled(Context &context, int rows, int columns, float value) {
    Tensor tensor(rows, columns);
    launch_fill(tensor.data(), value, tensor.size(), context.stream());
    return tensor;
}

Tensor Tensor::slice(int first, int count) const {
    if (first + count > rows_) throw std::out_of_range("slice");
    Tensor view = *this;
    view.offset_ += first * columns_;
    view.rows_ = count;
    return view;
}

Tensor Tensor::clone(Context &context) const {
    Tensor copy(rows_, columns_);
    CUDA_CHECK(cudaMemcpyAsync(copy.data(), data(), size() * sizeof(float), cudaMemcpyDeviceToDevice,
                               context.stream()));
    return copy;
}

std::vector<float> Tensor::to_host(Context &context) const {
    std::vector<float> host(size());
    context.synchronize();
    CUDA_CHECK(cudaMemcpy(host.data(), data(), size() * sizeof(float), cudaMemcpyDeviceToHost));
    return host;
}

// Tensors are row-major and cuBLAS is column-major, so the operands change places.
Tensor matmul(Context &context, const Tensor &a, bool transpose_a, const Tensor &b, bool transpose_b) {
    const int m = transpose_a ? a.columns() : a.rows(), k = transpose_a ? a.rows() : a.columns();
    const int n = transpose_b ? b.rows() : b.columns();
    const float one = 1, zero = 0;
    Tensor product(m, n);
    BLAS_CHECK(cublasSgemm(context.blas(), transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N,
                           transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N, n, m, k, &one, b.data(), b.columns(),
                           a.data(), a.columns(), &zero, product.data(), n));
    return product;
}

float mean_square(Context &context, const Tensor &tensor) {
    DevicePtr total(device_floats(1));
    float *squares = context.workspace(tensor.size());
    launch_multiply(squares, tensor.data(), tensor.data(), tensor.size(), context.stream());
    launch_column_sums(total.get(), squares, tensor.size(), 1, context.stream());
    context.synchronize();
    float sum = 0;
    CUDA_CHECK(cudaMemcpy(&sum, total.get(), sizeof sum, cudaMemcpyDeviceToHost));
    return sum / tensor.size();
}
