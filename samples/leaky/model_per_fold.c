// Each fold makes a new model, and only the last one is freed.
#include "../mlp/mlp.h"

#include <stdio.h>

int main(void) {
    cublasHandle_t blas;
    CUDA_CHECK(cublasCreate(&blas));
    Dataset data = dataset_rings(40, 1);
    Model *model = NULL;
    for (int fold = 0; fold < FOLDS; fold++) {
        model = model_new(16, fold);
        train(blas, model, &data, fold, 20);
        printf("fold %d: accuracy %.3f\n", fold, validate(blas, model, &data, fold));
    }
    model_free(model);
    dataset_free(&data);
    CUDA_CHECK(cublasDestroy(blas));
    return 0;
}
