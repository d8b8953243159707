// The program whose report and traces, as gpulint 0.1.0 wrote them, are beside it. Its lines must not move.
#include <cuda_runtime_api.h>
#include <stdlib.h>

static void *device_bytes(size_t bytes) {
    static cudaStream_t stream;
    void *buffer = NULL;
    if (cudaMalloc(&buffer, bytes) != cudaSuccess) abort();
    if (!stream) cudaStreamCreate(&stream);
    cudaMemsetAsync(buffer, 0, bytes, stream);
    return buffer;
}

int main(void) {
    for (int fold = 0; fold < 4; fold++) {
        void *scores = device_bytes(1 << 20);
        void *scratch = device_bytes(4096);
        cudaMemcpy(scores, scratch, 64, cudaMemcpyDeviceToDevice);
        cudaFree(scratch);
    }
    cudaDeviceReset();
    return 0;
}
