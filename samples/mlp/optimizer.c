// Gradient descent with momentum.
#include "mlp.h"

#include <stdlib.h>

Optimizer *optimizer_new(const Model *model, float rate) {
    Optimizer *optimizer = host_zeros(1, sizeof *optimizer);
    optimizer->rate = rate;
    optimizer->momentum = 0.9f;
    optimizer->count = model->depth;
    optimizer->velocities = host_zeros(model->depth, sizeof(float *));
    for (int i = 0; i < optimizer->count; i++)
        optimizer->velocities[i] = device_zeros(layer_param_count(&model->layers[i]));
    return optimizer;
}

void optimizer_free(Optimizer *optimizer) {
    for (int i = 0; i < optimizer->count; i++) CUDA_CHECK(cudaFree(optimizer->velocities[i]));
    free(optimizer->velocities);
    free(optimizer);
}

void optimizer_step(cublasHandle_t blas, Optimizer *optimizer, Model *model) {
    const float one = 1, step = -optimizer->rate;
    for (int i = 0; i < optimizer->count; i++) {
        Layer *layer = &model->layers[i];
        float *velocity = optimizer->velocities[i];
        int count = layer_param_count(layer);
        CUDA_CHECK(cublasSscal(blas, count, &optimizer->momentum, velocity, 1));
        CUDA_CHECK(cublasSaxpy(blas, count, &one, layer->grads, 1, velocity, 1));
        CUDA_CHECK(cublasSaxpy(blas, count, &step, velocity, 1, layer->params, 1));
    }
}
