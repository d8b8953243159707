// Training and validation on one fold.
#include "mlp.h"

float train(cublasHandle_t blas, Model *model, const Dataset *data, int fold, int epochs) {
    Optimizer *optimizer = optimizer_new(model, 0.01f);
    Batch batch = batch_new();
    float mean_loss = 0;
    for (int epoch = 0; epoch < epochs; epoch++) {
        int steps = 0;
        for (int index = 0; index < data->batches; index++) {
            if (index % FOLDS == fold) continue;
            batch_load(&batch, data, index);
            model_forward(blas, model, batch.inputs);
            mean_loss += (model_backward(blas, model, &batch) - mean_loss) / ++steps;
            optimizer_step(blas, optimizer, model);
        }
    }
    batch_free(&batch);
    optimizer_free(optimizer);
    return mean_loss;
}

float validate(cublasHandle_t blas, Model *model, const Dataset *data, int fold) {
    Batch batch = batch_new();
    int right = 0, seen = 0;
    for (int index = fold; index < data->batches; index += FOLDS) {
        float scores[BATCH];
        batch_load(&batch, data, index);
        const float *output = model_forward(blas, model, batch.inputs);
        CUDA_CHECK(cudaMemcpy(scores, output, sizeof scores, cudaMemcpyDeviceToHost));
        for (int i = 0; i < BATCH; i++) right += scores[i] * data->labels[index * BATCH + i] > 0;
        seen += BATCH;
    }
    batch_free(&batch);
    return seen ? (float)right / seen : 0;
}
