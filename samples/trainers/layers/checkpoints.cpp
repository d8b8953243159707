#include "checkpoints.h"

static std::size_t total_size(const std::vector<Parameter *> &parameters) {
    std::size_t total = 0;
    for (const Parameter *parameter : parameters) total += parameter->value.size();
    return total;
}

static void pack(Context &context, float *packed, const std::vector<Parameter *> &parameters) {
    context.synchronize();
    for (const Parameter *parameter : parameters) {
        const Tensor &value = parameter->value;
        CUDA_CHECK(cudaMemcpy(packed, value.data(), value.size() * sizeof(float), cudaMemcpyDefault));
        packed += value.size();
    }
}

Checkpoints::~Checkpoints() {
    for (const auto &entry : recent_) cudaFreeHost(entry.second);
    if (best_) cudaFree(best_->second);
}

void Checkpoints::save(Context &context, int epoch, const std::vector<Parameter *> &parameters) {
    PinnedPtr weights = pinned_floats(total_size(parameters));
    pack(context, weights.get(), parameters);
    if (recent_.count(epoch)) return;
    recent_.emplace(epoch, weights.release());
    if (recent_.size() > limit_) {
        auto oldest = recent_.begin();
        cudaFreeHost(oldest->second);
        recent_.erase(oldest);
    }
}

void Checkpoints::offer_best(Context &context, float loss, const std::vector<Parameter *> &parameters) {
    if (best_ && best_->first <= loss) return;
    float *snapshot = device_floats(total_size(parameters));
    try {
        pack(context, snapshot, parameters);
    } catch (const CudaError &) {
        cudaFree(snapshot);
        throw;
    }
    if (best_.has_value()) cudaFree(best_->second);
    best_ = std::make_pair(loss, snapshot);
}

void Checkpoints::restore_best(Context &context, const std::vector<Parameter *> &parameters) const {
    if (!best_) return;
    context.synchronize();
    const float *packed = best_->second;
    for (Parameter *parameter : parameters) {
        const Tensor &value = parameter->value;
        CUDA_CHECK(cudaMemcpy(value.data(), packed, value.size() * sizeof(float), cudaMemcpyDeviceToDevice));
        packed += value.size();
    }
}
