// A stack of layers, and its loss.
#include "mlp.h"

#include <stdlib.h>

enum { DEPTH = 3 };

Model *model_new(int hidden_width, unsigned seed) {
    const int widths[DEPTH + 1] = {FEATURES, hidden_width, hidden_width / 2, 1};
    Model *model = host_zeros(1, sizeof *model);
    model->depth = DEPTH;
    model->layers = host_zeros(DEPTH, sizeof(Layer));
    for (int i = 0; i < model->depth; i++)
        layer_init(&model->layers[i], widths[i], widths[i + 1], i < DEPTH - 1, &seed);
    return model;
}

void model_free(Model *model) {
    if (!model) return;
    for (int i = 0; i < model->depth; i++) layer_release(&model->layers[i]);
    free(model->layers);
    free(model);
}

const float *model_forward(cublasHandle_t blas, Model *model, const float *inputs) {
    for (int i = 0; i < model->depth; i++) {
        layer_forward(blas, &model->layers[i], inputs);
        inputs = model->layers[i].activations;
    }
    return inputs;
}

float model_backward(cublasHandle_t blas, Model *model, const Batch *batch) {
    const float minus_one = -1, to_gradient = 2.0f / BATCH;
    Layer *last = &model->layers[model->depth - 1];
    float squared_error;
    CUDA_CHECK(cudaMemcpy(last->deltas, last->activations, BATCH * sizeof(float), cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cublasSaxpy(blas, BATCH, &minus_one, batch->labels, 1, last->deltas, 1));
    CUDA_CHECK(cublasSdot(blas, BATCH, last->deltas, 1, last->deltas, 1, &squared_error));
    CUDA_CHECK(cublasSscal(blas, BATCH, &to_gradient, last->deltas, 1));
    for (int i = model->depth - 1; i > 0; i--) {
        Layer *below = &model->layers[i - 1];
        layer_backward(blas, &model->layers[i], below->activations, below->deltas);
    }
    layer_backward(blas, &model->layers[0], batch->inputs, NULL);
    return squared_error / BATCH;
}
