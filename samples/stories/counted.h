// Tensors with reference counts, where a result holds its input for the backward pass.
#ifndef COUNTED_H
#define COUNTED_H

#include <cuda_runtime_api.h>
#include <stdlib.h>

typedef struct Variable {
    float *data;
    int references;
    struct Variable *input;
} Variable;

static inline Variable *variable_new(size_t count) {
    Variable *v = calloc(1, sizeof *v);
    if (!v || cudaMalloc((void **)&v->data, count * sizeof(float)) != cudaSuccess) abort();
    cudaMemset(v->data, 0, count * sizeof(float));
    v->references = 1;
    return v;
}

static inline void variable_release(Variable *v) {
    if (--v->references > 0) return;
    if (v->input) variable_release(v->input);
    cudaFree(v->data);
    free(v);
}

static inline Variable *contrastive_loss(Variable *embeddings) {
    Variable *loss = variable_new(1);
    embeddings->references++;
    loss->input = embeddings;
    return loss;
}

#endif
