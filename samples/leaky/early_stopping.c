// Early stopping was added later, and its return goes round the clean-up.
#include "../mlp/mlp.h"

#include <stdio.h>

static int epochs_to_converge(cublasHandle_t blas, const Dataset *data, int fold) {
    Model *model = model_new(16, fold);
    for (int epoch = 1; epoch <= 50; epoch++) {
        train(blas, model, data, fold, 1);
        if (validate(blas, model, data, fold) > 0.9f) return epoch;
    }
    model_free(model);
    return -1;
}

int main(void) {
    cublasHandle_t blas;
    CUDA_CHECK(cublasCreate(&blas));
    Dataset data = dataset_rings(40, 1);
    for (int fold = 0; fold < FOLDS; fold++)
        printf("fold %d: %d epochs\n", fold, epochs_to_converge(blas, &data, fold));
    dataset_free(&data);
    CUDA_CHECK(cublasDestroy(blas));
    return 0;
}
