// A width search keeps a copy of the best first layer, and drops the previous best without freeing it.
#include "../mlp/mlp.h"

#include <stdio.h>

typedef struct {
    float accuracy;
    float *params;
} Checkpoint;

static Checkpoint checkpoint_new(void) { return (Checkpoint){0, device_zeros(1)}; }

static void checkpoint_save(Checkpoint *best, const Layer *layer, float accuracy) {
    size_t count = layer_param_count(layer);
    best->accuracy = accuracy;
    best->params = device_zeros(count);
    CUDA_CHECK(cudaMemcpy(best->params, layer->params, count * sizeof(float), cudaMemcpyDeviceToDevice));
}

static void checkpoint_free(Checkpoint *best) { CUDA_CHECK(cudaFree(best->params)); }

int main(void) {
    cublasHandle_t blas;
    CUDA_CHECK(cublasCreate(&blas));
    Dataset data = dataset_rings(40, 1);
    Checkpoint best = checkpoint_new();
    for (int width = 4; width <= 32; width *= 2) {
        Model *model = model_new(width, 1);
        train(blas, model, &data, 0, 20);
        float accuracy = validate(blas, model, &data, 0);
        if (accuracy > best.accuracy) checkpoint_save(&best, &model->layers[0], accuracy);
        model_free(model);
    }
    printf("best accuracy %.3f\n", best.accuracy);
    checkpoint_free(&best);
    dataset_free(&data);
    CUDA_CHECK(cublasDestroy(blas));
    return 0;
}
