#include "array.h"
#include "kernels.h"
#include <string.h>

int ur_array_empty(ur_array *out, int rows, int cols) {
    int err;
    memset(out, 0, sizeof *out);
    out->data = ur_buffer_alloc((size_t)rows * cols, &err);
    if (!out->data) return err;
    out->rows = rows;
    out->cols = cols;
    return UR_OK;
}

int ur_array_zeros(ur_array *out, int rows, int cols) {
    int err = ur_array_empty(out, rows, cols);
    if (err == UR_OK) k_fill(ur_ptr(out), 0.0f, rows * cols, ur_dev.stream);
    return err;
}

static int array_from(ur_array *out, const float *source, int rows, int cols, enum cudaMemcpyKind kind) {
    int err = ur_array_empty(out, rows, cols);
    if (err != UR_OK) return err;
    if (cudaMemcpy(ur_ptr(out), source, sizeof(float) * rows * cols, kind) != cudaSuccess) {
        ur_array_clear(out);
        return UR_EDEVICE;
    }
    return UR_OK;
}

int ur_array_upload(ur_array *out, const float *host, int rows, int cols) {
    return array_from(out, host, rows, cols, cudaMemcpyHostToDevice);
}

int ur_array_copy(ur_array *out, const ur_array *a) {
    return array_from(out, ur_ptr(a), a->rows, a->cols, cudaMemcpyDeviceToDevice);
}

void ur_array_view(ur_array *out, const ur_array *a) {
    *out = *a;
    if (out->data) out->data->refcnt++;
}

int ur_array_window(ur_array *out, const ur_array *a, size_t first, int rows, int cols) {
    if (first + (size_t)rows * cols > (size_t)ur_size(a)) return UR_ESHAPE;
    ur_array_view(out, a);
    out->offset += first;
    out->rows = rows;
    out->cols = cols;
    return UR_OK;
}

void ur_array_move(ur_array *to, ur_array *from) {
    ur_array_clear(to);
    *to = *from;
    memset(from, 0, sizeof *from);
}

int ur_array_unshare(ur_array *a) {
    if (a->data->refcnt == 1) return UR_OK;
    ur_array own;
    int err = ur_array_copy(&own, a);
    if (err == UR_OK) ur_array_move(a, &own);
    return err;
}

void ur_array_clear(ur_array *a) {
    if (a->data) ur_buffer_release(a->data);
    memset(a, 0, sizeof *a);
}
