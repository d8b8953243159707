#pragma once

#include "tensor.h"

#include <memory>
#include <unordered_map>
#include <vector>

class Optimizer {
  public:
    virtual ~Optimizer() = default;
    virtual void step(Context &context, const std::vector<Parameter *> &parameters) = 0;
    virtual void forget(const Parameter *parameter) = 0;
    virtual void restart() = 0;
};

std::unique_ptr<Optimizer> make_adam(float rate);
