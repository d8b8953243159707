// Five-fold cross-validation, with a new model for each fold.
#include "mlp.h"

#include <stdio.h>

int main(void) {
    cublasHandle_t blas;
    CUDA_CHECK(cublasCreate(&blas));
    Dataset data = dataset_rings(40, 1);
    for (int fold = 0; fold < FOLDS; fold++) {
        Model *model = model_new(16, fold);
        float loss = train(blas, model, &data, fold, 20);
        printf("fold %d: loss %.3f, accuracy %.3f\n", fold, loss, validate(blas, model, &data, fold));
        model_free(model);
    }
    dataset_free(&data);
    CUDA_CHECK(cublasDestroy(blas));
    return 0;
}
