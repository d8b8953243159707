// Contexts and registered memory: `contexts SCENARIO [bug]`. Each scenario is correct without the second
// word.
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) ((condition) ? (void)0 : (void)(printf("not so: %s\n", #condition), abort()))

static CUcontext new_context(int device) {
    CUcontext context = NULL;
#if CUDA_VERSION >= 13000
    EXPECT(cuCtxCreate(&context, NULL, 0, device) == CUDA_SUCCESS);
#else
    EXPECT(cuCtxCreate(&context, 0, device) == CUDA_SUCCESS);
#endif
    return context;
}

// The runtime's primary context outlasts one that a library makes for itself.
static void beside_primary(bool has_bug) {
    void *table = NULL;
    CUdeviceptr scratch = 0;
    cudaMalloc(&table, 700); // line: table
    CUcontext own = new_context(0);
    cuMemAlloc(&scratch, 900);
    cuCtxDestroy(own);
    EXPECT(cudaMemset(table, 0, 700) == cudaSuccess);
    if (!has_bug) EXPECT(cudaFree(table) == cudaSuccess);
}

// The context that ends is neither the current one nor on the current device.
static void not_current(bool has_bug) {
    void *first = NULL, *second = NULL;
    CUcontext one = new_context(1), popped = NULL;
    EXPECT(cuCtxPopCurrent(&popped) == CUDA_SUCCESS && popped == one);
    CUcontext other = new_context(0);
    cudaMalloc(&second, 200);
    cuCtxPushCurrent(one);
    cudaMalloc(&first, 100);
    cuCtxPopCurrent(NULL);
    cuCtxDestroy(one);
    if (has_bug) EXPECT(cudaMemset(first, 0, 100) != cudaSuccess); // line: stale_fill
    EXPECT(cudaFree(second) == cudaSuccess);
    cuCtxDestroy(other);
}

static void reset_spares_created(bool has_bug) {
    CUdeviceptr primary = 0, created = 0;
    cuMemAlloc(&primary, 100);
    new_context(0);
    cuMemAlloc(&created, 400); // line: created
    cudaDeviceReset();
    cuDevicePrimaryCtxReset(0);
    if (!has_bug) EXPECT(cuMemFree(created) == CUDA_SUCCESS);
}

static void handle_of_context(bool has_bug) {
    cublasHandle_t blas = NULL;
    CUcontext context = new_context(0);
    if (has_bug) cuCtxPopCurrent(NULL);
    cublasCreate(&blas); // line: handle
    cuCtxDestroy(context);
}

static enum cudaMemoryType type_of(const void *pointer) {
    struct cudaPointerAttributes attributes;
    EXPECT(cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess);
    return attributes.type;
}

static void registered(bool has_bug) {
    static char ring[1 << 16];
    size_t before = 0, after = 0, total = 0;
    cudaMemGetInfo(&before, &total);
    EXPECT(cuMemHostRegister(ring, 4096, 0) == CUDA_SUCCESS); // line: ring
    cudaMemGetInfo(&after, &total);
    EXPECT(after == before);
    EXPECT(type_of(ring + 4095) == cudaMemoryTypeHost && type_of(ring + 4096) == cudaMemoryTypeUnregistered);
    EXPECT(cudaHostRegister(ring + 64, 8192, 0) == cudaErrorHostMemoryAlreadyRegistered);
    EXPECT(cudaHostUnregister(ring + 8192) == cudaErrorHostMemoryNotRegistered);
    if (has_bug) return;
    EXPECT(cudaHostUnregister(ring) == cudaSuccess && type_of(ring) == cudaMemoryTypeUnregistered);
    EXPECT(cudaHostRegister(ring, 8192, 0) == cudaSuccess && cuMemHostUnregister(ring) == CUDA_SUCCESS);
}

int main(int argc, char **argv) {
#define SCENARIO(name)                                                                                       \
    if (argc > 1 && strcmp(argv[1], #name) == 0) name(argc > 2)
    cuInit(0);
    SCENARIO(beside_primary);
    SCENARIO(not_current);
    SCENARIO(reset_spares_created);
    SCENARIO(handle_of_context);
    SCENARIO(registered);
    return 0;
}
