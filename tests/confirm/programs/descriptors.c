// Makes handles with NVIDIA's own libraries, which can create these without a driver.
#include <cublasLt.h>
#include <curand.h>

int main(void) {
    cublasLtMatrixLayout_t kept = NULL, lost = NULL;
    curandGenerator_t generator = NULL;
    if (cublasLtMatrixLayoutCreate(&kept, CUDA_R_32F, 3, 5, 7) != CUBLAS_STATUS_SUCCESS) return 1;
    if (cublasLtMatrixLayoutCreate(&lost, CUDA_R_32F, 1, 1, 1)) return 1; // line: layout
    if (curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT) != CURAND_STATUS_SUCCESS) return 1;
    int64_t stride = 0;
    cublasLtMatrixLayoutGetAttribute(kept, CUBLASLT_MATRIX_LAYOUT_LD, &stride, sizeof stride, NULL);
    cublasLtMatrixLayoutDestroy(kept);
    curandDestroyGenerator(generator);
    return stride == 7 ? 0 : 2;
}
