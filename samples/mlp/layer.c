// A fully connected layer.
#include "mlp.h"

#include <stdlib.h>

static const float ZERO = 0, ONE = 1, TWO = 2;

int layer_param_count(const Layer *layer) { return layer->outputs * (layer->inputs + 1); }

static float *random_params(int count, unsigned *seed) {
    float *host = host_zeros(count, sizeof(float));
    for (int i = 0; i < count; i++) host[i] = 0.3f * random_uniform(seed);
    float *params = device_copy_of(host, count);
    free(host);
    return params;
}

void layer_init(Layer *layer, int inputs, int outputs, bool is_hidden, unsigned *seed) {
    float ones[BATCH];
    for (int i = 0; i < BATCH; i++) ones[i] = 1;
    *layer = (Layer){.inputs = inputs, .outputs = outputs, .is_hidden = is_hidden};
    layer->params = random_params(layer_param_count(layer), seed);
    layer->grads = device_zeros(layer_param_count(layer));
    layer->sums = device_zeros(outputs * BATCH);
    // The last layer has no activation, so it needs no second buffer.
    layer->activations = is_hidden ? device_zeros(outputs * BATCH) : layer->sums;
    layer->deltas = device_zeros(outputs * BATCH);
    layer->ones = device_copy_of(ones, BATCH);
}

void layer_release(Layer *layer) {
    CUDA_CHECK(cudaFree(layer->params));
    CUDA_CHECK(cudaFree(layer->grads));
    CUDA_CHECK(cudaFree(layer->sums));
    if (layer->is_hidden) CUDA_CHECK(cudaFree(layer->activations));
    CUDA_CHECK(cudaFree(layer->deltas));
    CUDA_CHECK(cudaFree(layer->ones));
}

// A row times a diagonal matrix is the product of their elements.
static void multiply_elements(cublasHandle_t blas, int count, const float *a, const float *b,
                              float *product) {
    CUDA_CHECK(cublasSdgmm(blas, CUBLAS_SIDE_RIGHT, 1, count, a, 1, b, 1, product, 1));
}

void layer_forward(cublasHandle_t blas, Layer *layer, const float *input) {
    int in = layer->inputs, out = layer->outputs;
    const float *bias = layer->params + out * in;
    CUDA_CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, out, BATCH, in, &ONE, layer->params, out, input,
                           in, &ZERO, layer->sums, out));
    CUDA_CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, out, BATCH, 1, &ONE, bias, out, layer->ones, 1,
                           &ONE, layer->sums, out));
    if (layer->is_hidden) multiply_elements(blas, out * BATCH, layer->sums, layer->sums, layer->activations);
}

void layer_backward(cublasHandle_t blas, Layer *layer, const float *input, float *input_deltas) {
    int in = layer->inputs, out = layer->outputs;
    float *bias_grads = layer->grads + out * in;
    if (layer->is_hidden) {
        multiply_elements(blas, out * BATCH, layer->deltas, layer->sums, layer->deltas);
        CUDA_CHECK(cublasSscal(blas, out * BATCH, &TWO, layer->deltas, 1));
    }
    CUDA_CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, out, in, BATCH, &ONE, layer->deltas, out, input,
                           in, &ZERO, layer->grads, out));
    CUDA_CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, out, 1, BATCH, &ONE, layer->deltas, out,
                           layer->ones, BATCH, &ZERO, bias_grads, out));
    if (!input_deltas) return;
    CUDA_CHECK(cublasSgemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, in, BATCH, out, &ONE, layer->params, out,
                           layer->deltas, out, &ZERO, input_deltas, in));
}
