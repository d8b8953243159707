#include "loader.h"

constexpr std::size_t AHEAD = 2;

Loader::Loader(int rows, int columns)
    : rows_(rows), columns_(columns), staging_(pinned_floats(rows * (columns + 1))) {}

Loader::~Loader() { drain(); }

void Loader::drain() {
    while (!uploads_.empty()) {
        cudaEventSynchronize(uploads_.back().done);
        cudaEventDestroy(uploads_.back().done);
        uploads_.pop_back();
    }
}

void Loader::set_rows(int rows) {
    drain();
    staging_ = pinned_floats(rows * (columns_ + 1));
    rows_ = rows;
}

// Each target is the sum of its row's inputs.
void Loader::prefetch(Context &context) {
    if (!uploads_.empty()) CUDA_CHECK(cudaEventSynchronize(uploads_.back().done));
    float *inputs = staging_.get(), *targets = inputs + rows_ * columns_;
    for (int row = 0; row < rows_; row++) {
        targets[row] = 0;
        for (int column = 0; column < columns_; column++) {
            state_ = state_ * 1664525u + 1013904223u;
            targets[row] += inputs[row * columns_ + column] = (state_ >> 8) / 16777216.0f - 0.5f;
        }
    }
    Batch batch{Tensor(rows_, columns_), Tensor(rows_, 1)};
    CUDA_CHECK(cudaMemcpyAsync(batch.inputs.data(), inputs, batch.inputs.size() * sizeof(float),
                               cudaMemcpyHostToDevice, context.stream()));
    CUDA_CHECK(cudaMemcpyAsync(batch.targets.data(), targets, rows_ * sizeof(float), cudaMemcpyHostToDevice,
                               context.stream()));
    cudaEvent_t done;
    CUDA_CHECK(cudaEventCreateWithFlags(&done, cudaEventDisableTiming));
    uploads_.push_back({std::move(batch), done});
    CUDA_CHECK(cudaEventRecord(done, context.stream()));
}

Batch Loader::next(Context &context) {
    while (uploads_.size() < AHEAD) prefetch(context);
    Upload upload = std::move(uploads_.front());
    uploads_.pop_front();
    cudaEventDestroy(upload.done);
    return upload.batch;
}
