/* Device matrices. An array is a small struct that lives wherever its user puts it; only the buffer under it
 * is counted. A zeroed array is empty. Functions fill an empty `out`, and leave it empty when they fail. */
#ifndef UR_ARRAY_H
#define UR_ARRAY_H

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <stdlib.h>

enum { UR_OK, UR_ENOMEM, UR_EDEVICE, UR_ESHAPE, UR_END };

/* Needs an `int err` and a label `done`. */
#define UR_TRY(call)                                                                                         \
    do {                                                                                                     \
        if ((err = (call)) != UR_OK) goto done;                                                              \
    } while (0)

typedef struct ur_buffer {
    float *ptr;
    unsigned refcnt;
    int bin;
    struct ur_buffer *next; /* in the pool's free list */
} ur_buffer;

typedef struct {
    ur_buffer *data;
    size_t offset;
    int rows, cols;
} ur_array;

extern struct ur_device {
    cudaStream_t stream;
    cublasHandle_t blas;
    ur_array ones;
    void *scratch;
    size_t scratch_bytes;
} ur_dev;

static inline float *ur_ptr(const ur_array *a) { return a->data->ptr + a->offset; }
static inline int ur_size(const ur_array *a) { return a->rows * a->cols; }

int ur_init(void);
void ur_shutdown(void);
void *ur_scratch(size_t bytes);     /* valid until the next call */
const ur_array *ur_ones(int count); /* likewise */

ur_buffer *ur_buffer_alloc(size_t count, int *err);
void ur_buffer_release(ur_buffer *buf);
void ur_pool_trim(void);

int ur_array_empty(ur_array *out, int rows, int cols);
int ur_array_zeros(ur_array *out, int rows, int cols);
int ur_array_upload(ur_array *out, const float *host, int rows, int cols);
int ur_array_copy(ur_array *out, const ur_array *a);
int ur_array_window(ur_array *out, const ur_array *a, size_t first, int rows, int cols);
void ur_array_view(ur_array *out, const ur_array *a);
void ur_array_move(ur_array *to, ur_array *from); /* `to` may be in use */
int ur_array_unshare(ur_array *a);                /* call before writing in place */
void ur_array_clear(ur_array *a);

int ur_gemm(int trans_a, int trans_b, const ur_array *a, const ur_array *b, float beta, ur_array *c);
int ur_axpy(float alpha, const ur_array *x, ur_array *y);
int ur_sum_squares(const ur_array *a, float *sum);

#endif
