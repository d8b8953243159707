// Layers keep what their backward pass needs. A container shares its children, which know their parent.
#pragma once

#include "tensor.h"

#include <memory>
#include <string>
#include <vector>

class Layer : public std::enable_shared_from_this<Layer> {
  public:
    explicit Layer(std::string name) : name_(std::move(name)) {}
    Layer(const Layer &) = delete;
    Layer &operator=(const Layer &) = delete;
    virtual ~Layer() = default;

    virtual Tensor forward(Context &context, const Tensor &input) = 0;
    virtual Tensor backward(Context &context, const Tensor &grad) = 0;
    virtual void collect(std::vector<Parameter *> &) {}
    std::string path() const;

  private:
    friend class Sequential;
    std::string name_;
    std::weak_ptr<Layer> parent_;
};

class Linear : public Layer {
  public:
    Linear(Context &context, int inputs, int outputs);
    Tensor forward(Context &context, const Tensor &input) override;
    Tensor backward(Context &context, const Tensor &grad) override;
    void collect(std::vector<Parameter *> &parameters) override;

  private:
    Parameter weight_, bias_;
    Tensor input_;
};

class Relu : public Layer {
  public:
    Relu() : Layer("relu") {}
    Tensor forward(Context &context, const Tensor &input) override;
    Tensor backward(Context &context, const Tensor &grad) override;

  private:
    DeviceBuffer slopes_;
};

class Dropout : public Layer {
  public:
    explicit Dropout(float probability) : Layer("dropout"), probability_(probability) {}
    ~Dropout() override;
    Tensor forward(Context &context, const Tensor &input) override;
    Tensor backward(Context &context, const Tensor &grad) override;

  private:
    void reshape(int size);

    float probability_;
    unsigned seed_ = 1;
    float *mask_ = nullptr;
    int mask_size_ = 0;
};

// Subtracts a running mean from each column.
class Center : public Layer {
  public:
    Center(Context &context, int columns);
    ~Center() override;
    Tensor forward(Context &context, const Tensor &input) override;
    Tensor backward(Context &, const Tensor &grad) override { return grad; }

  private:
    float *batch_sums_ = nullptr;
    float *running_mean_ = nullptr;
};

class Sequential : public Layer {
  public:
    using Layer::Layer;
    void add(std::shared_ptr<Layer> child);
    std::shared_ptr<Layer> pop();
    Tensor forward(Context &context, const Tensor &input) override;
    Tensor backward(Context &context, const Tensor &grad) override;
    void collect(std::vector<Parameter *> &parameters) override;

  private:
    std::vector<std::shared_ptr<Layer>> children_;
};
