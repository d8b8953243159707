#include "meters.h"

#include "kernels.h"

#include <cstdio>

Meter::Meter(Dashboard &dashboard) { dashboard.add(this); }

Dashboard::~Dashboard() {
    for (Meter *meter : meters_) delete meter;
}

void Dashboard::observe(Context &context, const Tensor &error) {
    for (auto it = meters_.begin(); it != meters_.end();) {
        (*it)->observe(context, error);
        if ((*it)->is_finished()) {
            delete *it;
            it = meters_.erase(it);
        } else {
            ++it;
        }
    }
}

BiasMeter::~BiasMeter() { cudaFree(bias_sum_); }

void BiasMeter::observe(Context &context, const Tensor &error) {
    if (!bias_sum_) bias_sum_ = device_floats(1);
    launch_column_sums(bias_sum_, error.data(), error.size(), 1, context.stream());
    context.synchronize();
    float sum = 0;
    CUDA_CHECK(cudaMemcpy(&sum, bias_sum_, sizeof sum, cudaMemcpyDeviceToHost));
    std::printf("bias %.4f\n", sum / error.size());
    steps_left_--;
}

void WindowMeter::observe(Context &context, const Tensor &error) {
    window_.push_back(error.clone(context));
    if (window_.size() > length_) {
        std::printf("earlier loss %.4f\n", mean_square(context, window_.front()));
        window_.pop_front();
    }
}
