#include "array.h"
#include "kernels.h"

struct ur_device ur_dev;

int ur_init(void) {
    if (cudaStreamCreate(&ur_dev.stream) != cudaSuccess) return UR_EDEVICE;
    if (cublasCreate(&ur_dev.blas) != CUBLAS_STATUS_SUCCESS) {
        cudaStreamDestroy(ur_dev.stream);
        return UR_EDEVICE;
    }
    cublasSetStream(ur_dev.blas, ur_dev.stream);
    return UR_OK;
}

void ur_shutdown(void) {
    cudaStreamSynchronize(ur_dev.stream);
    ur_array_clear(&ur_dev.ones);
    ur_pool_trim();
    cudaFree(ur_dev.scratch);
    cublasDestroy(ur_dev.blas);
    cudaStreamDestroy(ur_dev.stream);
    ur_dev = (struct ur_device){0};
}

void *ur_scratch(size_t bytes) {
    if (bytes > ur_dev.scratch_bytes) {
        void *larger;
        if (cudaMalloc(&larger, bytes) != cudaSuccess) return NULL;
        if (ur_dev.scratch) cudaFree(ur_dev.scratch);
        ur_dev.scratch = larger;
        ur_dev.scratch_bytes = bytes;
    }
    return ur_dev.scratch;
}

const ur_array *ur_ones(int count) {
    if (ur_dev.ones.rows != count) {
        ur_array column;
        if (ur_array_empty(&column, count, 1) != UR_OK) return NULL;
        k_fill(ur_ptr(&column), 1.0f, count, ur_dev.stream);
        ur_array_move(&ur_dev.ones, &column);
    }
    return &ur_dev.ones;
}
