// Allocation that either succeeds or ends the program.
#include "mlp.h"

#include <stdio.h>
#include <stdlib.h>

void check_status(int status, const char *call, const char *file, int line) {
    if (status == 0) return;
    fprintf(stderr, "%s:%d: %s failed with status %d\n", file, line, call, status);
    exit(EXIT_FAILURE);
}

void *host_zeros(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) abort();
    return memory;
}

float *device_zeros(size_t count) {
    float *buffer;
    CUDA_CHECK(cudaMalloc((void **)&buffer, count * sizeof(float)));
    CUDA_CHECK(cudaMemset(buffer, 0, count * sizeof(float)));
    return buffer;
}

float *device_copy_of(const float *host, size_t count) {
    float *buffer = device_zeros(count);
    CUDA_CHECK(cudaMemcpy(buffer, host, count * sizeof(float), cudaMemcpyHostToDevice));
    return buffer;
}

float random_uniform(unsigned *seed) {
    *seed = *seed * 1664525u + 1013904223u;
    return (float)(*seed >> 8) / (1 << 23) - 1;
}
