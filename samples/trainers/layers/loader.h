// Uploads batches ahead of the steps that use them.
#pragma once

#include "tensor.h"

#include <deque>

struct Batch {
    Tensor inputs, targets;
};

class Loader {
  public:
    Loader(int rows, int columns);
    Loader(const Loader &) = delete;
    Loader &operator=(const Loader &) = delete;
    ~Loader();

    Batch next(Context &context);
    void set_rows(int rows);

  private:
    struct Upload {
        Batch batch;
        cudaEvent_t done;
    };

    void prefetch(Context &context);
    void drain();

    int rows_, columns_;
    unsigned state_ = 1;
    PinnedPtr staging_;
    std::deque<Upload> uploads_;
};
