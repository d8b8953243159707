// Fits a small network to the sums of its inputs, gives it a new head, and trains that too.
#include "checkpoints.h"
#include "kernels.h"
#include "layers.h"
#include "loader.h"
#include "meters.h"
#include "optimizer.h"

#include <cstdio>

constexpr int ROWS = 64, COLUMNS = 16, HIDDEN = 32, EPOCHS = 4, STEPS = 8;

// Times the work that is queued on a stream during its life.
class Stopwatch {
  public:
    explicit Stopwatch(cudaStream_t stream) : stream_(stream) {
        cudaEventCreate(&started_);
        cudaEventCreate(&stopped_);
        cudaEventRecord(started_, stream_);
    }
    Stopwatch(const Stopwatch &) = delete;
    Stopwatch &operator=(const Stopwatch &) = delete;
    ~Stopwatch() {
        cudaEventDestroy(started_);
        cudaEventDestroy(stopped_);
    }

    float milliseconds() const {
        float elapsed = 0;
        CUDA_CHECK(cudaEventRecord(stopped_, stream_));
        CUDA_CHECK(cudaEventSynchronize(stopped_));
        CUDA_CHECK(cudaEventElapsedTime(&elapsed, started_, stopped_));
        return elapsed;
    }

  private:
    cudaStream_t stream_;
    cudaEvent_t started_ = nullptr, stopped_ = nullptr;
};

static std::shared_ptr<Sequential> make_model(Context &context) {
    auto model = std::make_shared<Sequential>("model");
    model->add(std::make_shared<Center>(context, COLUMNS));
    model->add(std::make_shared<Linear>(context, COLUMNS, HIDDEN));
    model->add(std::make_shared<Relu>());
    model->add(std::make_shared<Dropout>(0.1f));
    model->add(std::make_shared<Linear>(context, HIDDEN, 1));
    return model;
}

static std::vector<Parameter *> parameters_of(Layer &layer) {
    std::vector<Parameter *> parameters;
    layer.collect(parameters);
    return parameters;
}

static void report(int epoch, float loss, const Stopwatch &stopwatch) {
    std::printf("epoch %d: loss %.4f in %.1f ms\n", epoch, loss, stopwatch.milliseconds());
}

class Trainer {
  public:
    Trainer() : model_(make_model(context_)), optimizer_(make_adam(0.01f)), loader_(rows_, COLUMNS) {
        new BiasMeter(dashboard_, 3);
        new WindowMeter(dashboard_, 4);
    }

    void fit(int first_epoch) {
        Checkpoints checkpoints(2);
        const std::vector<Parameter *> parameters = parameters_of(*model_);
        for (int epoch = first_epoch; epoch < first_epoch + EPOCHS; epoch++) {
            Stopwatch stopwatch(context_.stream());
            for (int i = 0; i < STEPS; i++) step_or_shrink(parameters);
            const float loss = validate();
            report(epoch, loss, stopwatch);
            checkpoints.save(context_, epoch, parameters);
            checkpoints.offer_best(context_, loss, parameters);
        }
        checkpoints.restore_best(context_, parameters);
        optimizer_->restart();
    }

    void replace_head() {
        std::shared_ptr<Layer> head = model_->pop();
        for (const Parameter *parameter : parameters_of(*head)) optimizer_->forget(parameter);
        auto fresh = std::make_shared<Linear>(context_, HIDDEN, 1);
        model_->add(fresh);
        std::printf("replaced %s\n", fresh->path().c_str());
    }

  private:
    Tensor error_of(const Tensor &inputs, const Tensor &targets) {
        Tensor error = model_->forward(context_, inputs);
        launch_blend(error.data(), 1, targets.data(), -1, error.size(), context_.stream());
        return error;
    }

    void step(const std::vector<Parameter *> &parameters) {
        Batch batch = loader_.next(context_);
        DeviceBuffer noise(batch.inputs.size());
        launch_uniform(noise.get(), 0.01f, steps_++, batch.inputs.size(), context_.stream());
        launch_blend(batch.inputs.data(), 1, noise.get(), 1, batch.inputs.size(), context_.stream());
        Tensor error = error_of(batch.inputs, batch.targets);
        model_->backward(context_, error);
        optimizer_->step(context_, parameters);
        dashboard_.observe(context_, error);
    }

    // Halves the batch until a step fits in memory.
    void step_or_shrink(const std::vector<Parameter *> &parameters) {
        for (;;) {
            try {
                return step(parameters);
            } catch (const OutOfMemory &) {
                if (rows_ <= 2) throw;
                context_.trim();
                loader_.set_rows(rows_ /= 2);
            }
        }
    }

    float validate() {
        Batch batch = loader_.next(context_);
        const int half = rows_ / 2;
        std::vector<Tensor> errors;
        for (int first : {0, half})
            errors.push_back(error_of(batch.inputs.slice(first, half), batch.targets.slice(first, half)));
        float loss = 0;
        for (const Tensor &error : errors) loss += mean_square(context_, error) / errors.size();
        return loss;
    }

    int rows_ = ROWS;
    unsigned steps_ = 0;
    Context context_;
    std::shared_ptr<Sequential> model_;
    std::unique_ptr<Optimizer> optimizer_;
    Loader loader_;
    Dashboard dashboard_;
};

int main() {
    try {
        Trainer trainer;
        trainer.fit(0);
        trainer.replace_head();
        trainer.fit(EPOCHS);
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
    return 0;
}
