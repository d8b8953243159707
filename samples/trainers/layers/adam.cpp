#include "kernels.h"
#include "optimizer.h"

namespace {

class Adam final : public Optimizer {
  public:
    explicit Adam(float rate) : rate_(rate) {}

    ~Adam() override {
        for (auto &[parameter, moments] : state_) release(moments);
    }

    void step(Context &context, const std::vector<Parameter *> &parameters) override {
        for (Parameter *parameter : parameters) {
            Moments &moments = moments_of(context, parameter);
            launch_adam(parameter->value.data(), moments.mean, moments.variance, parameter->grad.data(),
                        rate_, ++moments.steps, parameter->value.size(), context.stream());
        }
    }

    void forget(const Parameter *parameter) override {
        auto found = state_.find(parameter);
        if (found == state_.end()) return;
        release(found->second);
        state_.erase(found);
    }

    void restart() override {
        for (auto &entry : state_) release(entry.second);
        state_.clear();
    }

  private:
    struct Moments {
        float *mean, *variance;
        int steps;
    };

    static void release(Moments &moments) {
        cudaFree(moments.mean);
        cudaFree(moments.variance);
    }

    Moments &moments_of(Context &context, const Parameter *parameter) {
        auto known = state_.find(parameter);
        if (known != state_.end()) return known->second;
        const int size = parameter->value.size();
        DevicePtr mean(device_floats(size)), variance(device_floats(size));
        launch_fill(mean.get(), 0, size, context.stream());
        launch_fill(variance.get(), 0, size, context.stream());
        return state_[parameter] = Moments{mean.release(), variance.release(), 0};
    }

    float rate_;
    std::unordered_map<const Parameter *, Moments> state_;
};

} // namespace

std::unique_ptr<Optimizer> make_adam(float rate) { return std::make_unique<Adam>(rate); }
