// Copies of the weights: those of the last few epochs on the host, and the best on the device.
#pragma once

#include "tensor.h"

#include <map>
#include <optional>
#include <utility>
#include <vector>

class Checkpoints {
  public:
    explicit Checkpoints(std::size_t limit) : limit_(limit) {}
    Checkpoints(const Checkpoints &) = delete;
    Checkpoints &operator=(const Checkpoints &) = delete;
    ~Checkpoints();

    void save(Context &context, int epoch, const std::vector<Parameter *> &parameters);
    void offer_best(Context &context, float loss, const std::vector<Parameter *> &parameters);
    void restore_best(Context &context, const std::vector<Parameter *> &parameters) const;

  private:
    std::size_t limit_;
    std::map<int, float *> recent_;
    std::optional<std::pair<float, float *>> best_; // the loss, and the weights that gave it
};
