#include "tensor.h"

static float *device_allocate(size_t count) {
    void *data = NULL;
#ifdef STREAM_ORDERED
    CUDA_CHECK(cudaMallocAsync(&data, count * sizeof(float), current_stream()));
#else
    CUDA_CHECK(cudaMalloc(&data, count * sizeof(float)));
#endif
    return data;
}

static void device_deallocate(float *data) {
#ifdef STREAM_ORDERED
    CUDA_CHECK(cudaFreeAsync(data, current_stream()));
#else
    CUDA_CHECK(cudaFree(data));
#endif
}

Storage *storage_new(size_t count, Device device) {
    Storage *self = checked_calloc(1, sizeof *self);
    INIT_REF(self);
    self->device = device;
    self->count = count;
    self->data = device == DEVICE_CUDA ? device_allocate(count) : checked_calloc(count, sizeof(float));
    return self;
}

void storage_retain(Storage *self) { INCREF(self); }

void storage_release(Storage *self) {
    if (!self || !DECREF(self)) return;
    if (self->device == DEVICE_CUDA)
        device_deallocate(self->data);
    else
        free(self->data);
    free(self);
}
