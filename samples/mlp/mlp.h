// A multilayer perceptron for binary classification, trained with cuBLAS alone so that a C compiler can build
// it. Hidden layers square their sums, the one common activation that BLAS can compute.
// Matrices are column-major, with one column for each example.
#ifndef MLP_H
#define MLP_H

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>

// ---- device.c

#define CUDA_CHECK(call) check_status((int)(call), #call, __FILE__, __LINE__)

// Ends the program unless a CUDA or cuBLAS call succeeded.
void check_status(int status, const char *call, const char *file, int line);
void *host_zeros(size_t count, size_t size);
float *device_zeros(size_t count);
float *device_copy_of(const float *host, size_t count);
// From -1 to 1.
float random_uniform(unsigned *seed);

// ---- data.c

enum { FEATURES = 2, BATCH = 64 };

// On the host.
typedef struct {
    int batches;
    float *inputs; // FEATURES for each example
    float *labels; // -1 or 1
} Dataset;

// On the device.
typedef struct {
    float *inputs, *labels;
} Batch;

Dataset dataset_rings(int batches, unsigned seed);
void dataset_free(Dataset *data);
Batch batch_new(void);
void batch_load(Batch *batch, const Dataset *data, int index);
void batch_free(Batch *batch);

// ---- layer.c

typedef struct {
    int inputs, outputs;
    bool is_hidden;
    float *params, *grads; // outputs x (inputs + 1): the last column is the bias
    float *sums;           // outputs x BATCH, as are the next two
    float *activations;
    float *deltas; // the loss's gradient at the activations
    float *ones;   // BATCH of them, to spread the bias
} Layer;

void layer_init(Layer *layer, int inputs, int outputs, bool is_hidden, unsigned *seed);
void layer_release(Layer *layer);
int layer_param_count(const Layer *layer);
void layer_forward(cublasHandle_t blas, Layer *layer, const float *input);
// `input_deltas` is NULL for the first layer.
void layer_backward(cublasHandle_t blas, Layer *layer, const float *input, float *input_deltas);

// ---- model.c

typedef struct {
    int depth;
    Layer *layers;
} Model;

Model *model_new(int hidden_width, unsigned seed);
void model_free(Model *model);
// Returns one score for each example, in a buffer that the model owns.
const float *model_forward(cublasHandle_t blas, Model *model, const float *inputs);
// Fills the gradients after model_forward, and returns the mean squared error.
float model_backward(cublasHandle_t blas, Model *model, const Batch *batch);

// ---- optimizer.c

// Gradient descent with momentum.
typedef struct {
    float rate, momentum;
    int count;
    float **velocities; // one for each layer
} Optimizer;

Optimizer *optimizer_new(const Model *model, float rate);
void optimizer_free(Optimizer *optimizer);
void optimizer_step(cublasHandle_t blas, Optimizer *optimizer, Model *model);

// ---- train.c

// Batch `i` is held out of fold `i % FOLDS`.
enum { FOLDS = 5 };

// Returns the last epoch's mean loss.
float train(cublasHandle_t blas, Model *model, const Dataset *data, int fold, int epochs);
// Returns the accuracy on the fold's held-out batches.
float validate(cublasHandle_t blas, Model *model, const Dataset *data, int fold);

#endif
