#include "array.h"
#include "kernels.h"

static int blas_error(cublasStatus_t status) { return status == CUBLAS_STATUS_SUCCESS ? UR_OK : UR_EDEVICE; }

/* c = a b + beta c, in row-major order. An empty c is allocated. */
int ur_gemm(int trans_a, int trans_b, const ur_array *a, const ur_array *b, float beta, ur_array *c) {
    const float one = 1.0f;
    int m = trans_a ? a->cols : a->rows, k = trans_a ? a->rows : a->cols, n = trans_b ? b->rows : b->cols;
    if (k != (trans_b ? b->cols : b->rows)) return UR_ESHAPE;
    if (!c->data) {
        int err = ur_array_zeros(c, m, n);
        if (err != UR_OK) return err;
    }
    if (c->rows != m || c->cols != n) return UR_ESHAPE;
    return blas_error(cublasSgemm(ur_dev.blas, trans_b ? CUBLAS_OP_T : CUBLAS_OP_N,
                                  trans_a ? CUBLAS_OP_T : CUBLAS_OP_N, n, m, k, &one, ur_ptr(b), b->cols,
                                  ur_ptr(a), a->cols, &beta, ur_ptr(c), n));
}

int ur_axpy(float alpha, const ur_array *x, ur_array *y) {
    if (ur_size(x) != ur_size(y)) return UR_ESHAPE;
    return blas_error(cublasSaxpy(ur_dev.blas, ur_size(x), &alpha, ur_ptr(x), 1, ur_ptr(y), 1));
}

int ur_sum_squares(const ur_array *a, float *sum) {
    float *work = ur_scratch(sizeof(float) * (a->rows + 1));
    if (!work) return UR_ENOMEM;
    k_sum_squares(work, work + 1, ur_ptr(a), a->rows, a->cols, ur_dev.stream);
    return cudaMemcpy(sum, work, sizeof *sum, cudaMemcpyDeviceToHost) == cudaSuccess ? UR_OK : UR_EDEVICE;
}
