// A small leaking loop that uses only the CUDA runtime, for linking in different ways: with the real static
// runtime, with the --wrap archive, as a plugin, and with the mock runtime.
#include <cuda_runtime_api.h>
#include <gpulint_marks.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 6, STEP_BYTES = 8 << 20 };

// Inlined even at -O0, to show that inlined frames are matched.
__attribute__((always_inline)) static inline cudaError_t obtain(void **buffer, size_t bytes) {
    return cudaMalloc(buffer, bytes);
}

int train(void);
int train(void) {
    void *weights = NULL, *staging = NULL;
    cudaError_t status = obtain(&weights, 4096); // line: weights
    if (status != cudaSuccess) {
        printf("cudaMalloc: %d\n", status);
        return 1;
    }
    cudaMallocHost(&staging, 4096);
    for (int step = 0; step < STEPS; step++) {
        void *gradients = NULL;
        gpulint_step();
        obtain(&gradients, STEP_BYTES); // line: gradients
        cudaMemcpy(gradients, staging, 4096, cudaMemcpyHostToDevice);
    }
    cudaFreeHost(staging);
    if (!getenv("TRAINER_KEEPS_WEIGHTS")) cudaFree(weights);
    return 0;
}

int main(void) { return train(); }
