// The little tensor library that the stories share.
#ifndef TENSOR_H
#define TENSOR_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    float *data;
    size_t count;
    bool on_device;
} Tensor;

static inline Tensor *tensor_on_host(size_t count) {
    Tensor *t = malloc(sizeof *t);
    if (!t) abort();
    *t = (Tensor){.data = calloc(count, sizeof(float)), .count = count, .on_device = false};
    if (!t->data) abort();
    return t;
}

static inline Tensor *tensor_on_device(size_t count) {
    Tensor *t = malloc(sizeof *t);
    if (!t || cudaMalloc((void **)&t->data, count * sizeof(float)) != cudaSuccess) abort();
    t->count = count;
    t->on_device = true;
    cudaMemset(t->data, 0, count * sizeof(float));
    return t;
}

static inline void tensor_free(Tensor *t) {
    if (t->on_device)
        cudaFree(t->data);
    else
        free(t->data);
    free(t);
}

// These two return a copy, and leave their argument as it was.
static inline Tensor *tensor_to_device(const Tensor *t) {
    Tensor *copy = tensor_on_device(t->count);
    cudaMemcpy(copy->data, t->data, t->count * sizeof(float), cudaMemcpyDefault);
    return copy;
}

static inline Tensor *tensor_to_host(const Tensor *t) {
    Tensor *copy = tensor_on_host(t->count);
    cudaMemcpy(copy->data, t->data, t->count * sizeof(float), cudaMemcpyDefault);
    return copy;
}

// This one frees its argument.
static inline Tensor *tensor_move_to_host(Tensor *t) {
    Tensor *copy = tensor_to_host(t);
    tensor_free(t);
    return copy;
}

static inline float tensor_item(const Tensor *t) {
    float value = 0;
    cudaMemcpy(&value, t->data, sizeof value, cudaMemcpyDefault);
    return value;
}

#endif
