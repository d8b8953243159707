// A prediction helper uploads its input and never frees it.
#include "../mlp/mlp.h"

#include <stdio.h>

static float predict(cublasHandle_t blas, Model *model, float x, float y) {
    float point[FEATURES * BATCH] = {x, y}, score;
    float *inputs = device_copy_of(point, FEATURES * BATCH);
    const float *scores = model_forward(blas, model, inputs);
    CUDA_CHECK(cudaMemcpy(&score, scores, sizeof score, cudaMemcpyDeviceToHost));
    return score;
}

int main(void) {
    cublasHandle_t blas;
    CUDA_CHECK(cublasCreate(&blas));
    Dataset data = dataset_rings(40, 1);
    Model *model = model_new(16, 1);
    train(blas, model, &data, 0, 20);
    for (int i = -10; i <= 10; i++) printf("%+.1f: %+.2f\n", i / 10.0, predict(blas, model, i / 10.0f, 0));
    model_free(model);
    dataset_free(&data);
    CUDA_CHECK(cublasDestroy(blas));
    return 0;
}
