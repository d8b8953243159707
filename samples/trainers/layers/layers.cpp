#include "layers.h"

#include "kernels.h"

static Tensor masked(Context &context, const Tensor &tensor, const float *mask) {
    Tensor result(tensor.rows(), tensor.columns());
    launch_multiply(result.data(), tensor.data(), mask, tensor.size(), context.stream());
    return result;
}

std::string Layer::path() const {
    if (std::shared_ptr<Layer> parent = parent_.lock()) return parent->path() + "." + name_;
    return name_;
}

Linear::Linear(Context &context, int inputs, int outputs)
    : Layer("linear"), weight_{Tensor(inputs, outputs), {}},
      bias_{Tensor::filled(context, 1, outputs, 0), {}} {
    launch_uniform(weight_.value.data(), 1.0f / inputs, inputs, weight_.value.size(), context.stream());
}

Tensor Linear::forward(Context &context, const Tensor &input) {
    input_ = input;
    Tensor output = matmul(context, input, false, weight_.value, false);
    launch_add_row(output.data(), bias_.value.data(), 1, output.columns(), output.size(), context.stream());
    return output;
}

Tensor Linear::backward(Context &context, const Tensor &grad) {
    weight_.grad = matmul(context, input_, true, grad, false);
    bias_.grad = Tensor(1, grad.columns());
    launch_column_sums(bias_.grad.data(), grad.data(), grad.rows(), grad.columns(), context.stream());
    input_ = Tensor();
    return matmul(context, grad, false, weight_.value, true);
}

void Linear::collect(std::vector<Parameter *> &parameters) {
    parameters.push_back(&weight_);
    parameters.push_back(&bias_);
}

Tensor Relu::forward(Context &context, const Tensor &input) {
    if (slopes_.size() != static_cast<std::size_t>(input.size())) slopes_ = DeviceBuffer(input.size());
    launch_is_positive(slopes_.get(), input.data(), input.size(), context.stream());
    return masked(context, input, slopes_.get());
}

Tensor Relu::backward(Context &context, const Tensor &grad) { return masked(context, grad, slopes_.get()); }

Dropout::~Dropout() { cudaFree(mask_); }

void Dropout::reshape(int size) {
    if (size == mask_size_) return;
    float *resized = device_floats(size);
    cudaFree(mask_);
    mask_ = resized;
    mask_size_ = size;
}

Tensor Dropout::forward(Context &context, const Tensor &input) {
    reshape(input.size());
    launch_dropout_mask(mask_, probability_, seed_++, mask_size_, context.stream());
    return masked(context, input, mask_);
}

Tensor Dropout::backward(Context &context, const Tensor &grad) { return masked(context, grad, mask_); }

Center::Center(Context &context, int columns) : Layer("center") {
    DevicePtr sums(device_floats(columns));
    running_mean_ = device_floats(columns);
    batch_sums_ = sums.release();
    launch_fill(running_mean_, 0, columns, context.stream());
}

Center::~Center() {
    cudaFree(batch_sums_);
    cudaFree(running_mean_);
}

Tensor Center::forward(Context &context, const Tensor &input) {
    const int columns = input.columns();
    launch_column_sums(batch_sums_, input.data(), input.rows(), columns, context.stream());
    launch_blend(running_mean_, 0.9f, batch_sums_, 0.1f / input.rows(), columns, context.stream());
    Tensor output = input.clone(context);
    launch_add_row(output.data(), running_mean_, -1, columns, output.size(), context.stream());
    return output;
}

void Sequential::add(std::shared_ptr<Layer> child) {
    child->parent_ = shared_from_this();
    children_.push_back(std::move(child));
}

std::shared_ptr<Layer> Sequential::pop() {
    std::shared_ptr<Layer> last = std::move(children_.back());
    children_.pop_back();
    last->parent_.reset();
    return last;
}

Tensor Sequential::forward(Context &context, const Tensor &input) {
    Tensor hidden = input;
    for (const auto &child : children_) hidden = child->forward(context, hidden);
    return hidden;
}

Tensor Sequential::backward(Context &context, const Tensor &grad) {
    Tensor flowing = grad;
    for (auto child = children_.rbegin(); child != children_.rend(); ++child)
        flowing = (*child)->backward(context, flowing);
    return flowing;
}

void Sequential::collect(std::vector<Parameter *> &parameters) {
    for (const auto &child : children_) child->collect(parameters);
}
