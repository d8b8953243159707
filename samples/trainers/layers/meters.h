// A meter adds itself to the dashboard, which owns it from then on.
#pragma once

#include "tensor.h"

#include <list>

class Dashboard;

class Meter {
  public:
    explicit Meter(Dashboard &dashboard);
    Meter(const Meter &) = delete;
    Meter &operator=(const Meter &) = delete;
    virtual ~Meter() {}

    virtual void observe(Context &context, const Tensor &error) = 0;
    virtual bool is_finished() const { return false; }
};

class Dashboard {
  public:
    Dashboard() = default;
    Dashboard(const Dashboard &) = delete;
    Dashboard &operator=(const Dashboard &) = delete;
    ~Dashboard();

    void add(Meter *meter) { meters_.push_back(meter); }
    void observe(Context &context, const Tensor &error);

  private:
    std::list<Meter *> meters_;
};

// Prints the mean error of the first few steps.
class BiasMeter : public Meter {
  public:
    BiasMeter(Dashboard &dashboard, int steps) : Meter(dashboard), steps_left_(steps) {}
    ~BiasMeter() override;
    void observe(Context &context, const Tensor &error) override;
    bool is_finished() const override { return steps_left_ == 0; }

  private:
    int steps_left_;
    float *bias_sum_ = nullptr;
};

// Keeps the errors of the last few steps, and prints the loss of the oldest as it goes.
class WindowMeter : public Meter {
  public:
    WindowMeter(Dashboard &dashboard, std::size_t length) : Meter(dashboard), length_(length) {}
    void observe(Context &context, const Tensor &error) override;

  private:
    std::size_t length_;
    std::list<Tensor> window_;
};
