// The task: tell the points inside a circle from those round it, which no linear model can.
#include "mlp.h"

#include <stdlib.h>

Dataset dataset_rings(int batches, unsigned seed) {
    size_t examples = (size_t)batches * BATCH;
    Dataset data = {batches, host_zeros(examples * FEATURES, sizeof(float)),
                    host_zeros(examples, sizeof(float))};
    for (size_t i = 0; i < examples; i++) {
        float x = random_uniform(&seed), y = random_uniform(&seed);
        data.inputs[i * FEATURES] = x;
        data.inputs[i * FEATURES + 1] = y;
        data.labels[i] = x * x + y * y < 0.64f ? 1 : -1;
    }
    return data;
}

void dataset_free(Dataset *data) {
    free(data->inputs);
    free(data->labels);
}

Batch batch_new(void) { return (Batch){device_zeros(FEATURES * BATCH), device_zeros(BATCH)}; }

void batch_load(Batch *batch, const Dataset *data, int index) {
    size_t first = (size_t)index * BATCH;
    CUDA_CHECK(cudaMemcpy(batch->inputs, data->inputs + first * FEATURES, FEATURES * BATCH * sizeof(float),
                          cudaMemcpyHostToDevice));
    CUDA_CHECK(
        cudaMemcpy(batch->labels, data->labels + first, BATCH * sizeof(float), cudaMemcpyHostToDevice));
}

void batch_free(Batch *batch) {
    CUDA_CHECK(cudaFree(batch->inputs));
    CUDA_CHECK(cudaFree(batch->labels));
}
