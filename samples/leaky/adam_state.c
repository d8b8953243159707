// Adam needs a second moment for each weight. The constructor got the new field, and the destructor did not.
#include "../mlp/mlp.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    float *mean, *variance;
} Moments;

static Moments *moments_new(const Layer *layer) {
    Moments *moments = host_zeros(1, sizeof *moments);
    moments->mean = device_zeros(layer_param_count(layer));
    moments->variance = device_zeros(layer_param_count(layer));
    return moments;
}

static void moments_free(Moments *moments) {
    CUDA_CHECK(cudaFree(moments->mean));
    free(moments);
}

int main(void) {
    cublasHandle_t blas;
    CUDA_CHECK(cublasCreate(&blas));
    Dataset data = dataset_rings(40, 1);
    for (int fold = 0; fold < FOLDS; fold++) {
        Model *model = model_new(16, fold);
        Moments *moments = moments_new(&model->layers[0]);
        printf("fold %d: loss %.3f\n", fold, train(blas, model, &data, fold, 20));
        moments_free(moments);
        model_free(model);
    }
    dataset_free(&data);
    CUDA_CHECK(cublasDestroy(blas));
    return 0;
}
