// What all operations share: a stream, a cuBLAS handle, and scratch memory that only grows.
#include "tensor.h"

static cudaStream_t stream;
static cublasHandle_t blas;
static float *staging;
static float *workspace;
static size_t workspace_count;
static Tensor *ones;

void context_init(void) {
    CUDA_CHECK(cudaStreamCreate(&stream));
    BLAS_CHECK(cublasCreate(&blas));
    BLAS_CHECK(cublasSetStream(blas, stream));
    CUDA_CHECK(cudaMallocHost((void **)&staging, sizeof *staging));
}

void context_shutdown(void) {
    TENSOR_CLEAR(ones);
    CUDA_CHECK(cudaStreamSynchronize(stream));
    CUDA_CHECK(cudaFree(workspace));
    workspace = NULL;
    workspace_count = 0;
    CUDA_CHECK(cudaFreeHost(staging));
    BLAS_CHECK(cublasDestroy(blas));
    CUDA_CHECK(cudaStreamDestroy(stream));
}

cudaStream_t current_stream(void) { return stream; }
cublasHandle_t current_blas(void) { return blas; }
float *context_staging(void) { return staging; }

float *context_workspace(size_t count) {
    if (count > workspace_count) {
        CUDA_CHECK(cudaStreamSynchronize(stream));
        if (workspace) CUDA_CHECK(cudaFree(workspace));
        CUDA_CHECK(cudaMalloc((void **)&workspace, count * sizeof(float)));
        workspace_count = count;
    }
    return workspace;
}

Tensor *context_ones(int count) {
    if (!ones || ones->size[1] < count) {
        tensor_release(ones);
        ones = tensor_full(1, count, 1.0f);
    }
    return tensor_narrow(ones, 1, 0, count);
}
