// A matrix on the device. Copies and slices share its storage.
#pragma once

#include "device.h"

#include <memory>
#include <vector>

class Tensor {
  public:
    Tensor() = default;
    Tensor(int rows, int columns);
    static Tensor filled(Context &context, int rows, int columns, float value);

    int rows() const { return rows_; }
    int columns() const { return columns_; }
    int size() const { return rows_ * columns_; }
    float *data() const { return storage_.get() + offset_; }

    Tensor slice(int first, int count) const;
    Tensor clone(Context &context) const;
    std::vector<float> to_host(Context &context) const;

  private:
    std::shared_ptr<float> storage_;
    int offset_ = 0, rows_ = 0, columns_ = 0;
};

struct Parameter {
    Tensor value, grad;
};

Tensor matmul(Context &context, const Tensor &a, bool transpose_a, const Tensor &b, bool transpose_b);
float mean_square(Context &context, const Tensor &tensor);
