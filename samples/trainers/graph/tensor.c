// Lifetimes, views and copies.
#include "tensor.h"
#include "kernels.h"

static Tensor *tensor_shell(int rows, int columns) {
    Tensor *self = checked_calloc(1, sizeof *self);
    INIT_REF(self);
    self->size[0] = rows;
    self->size[1] = columns;
    self->stride[0] = columns;
    self->stride[1] = 1;
    return self;
}

Tensor *tensor_empty(int rows, int columns, Device device) {
    Tensor *self = tensor_shell(rows, columns);
    self->storage = storage_new((size_t)rows * columns, device);
    return self;
}

Tensor *tensor_retain(Tensor *self) {
    if (self) INCREF(self);
    return self;
}

void tensor_release(Tensor *self) {
    if (!self) return;
    if (DECREF(self)) {
        if (self->grad_fn) node_free(self->grad_fn);
        tensor_release(self->grad);
        storage_release(self->storage);
        free(self);
    }
}

void tensor_set_storage(Tensor *self, Storage *storage, size_t offset) {
    if (self->storage != storage) {
        storage_retain(storage);
        if (self->storage) storage_release(self->storage);
        self->storage = storage;
    }
    self->offset = offset;
}

Tensor *tensor_detach(const Tensor *self) {
    Tensor *view = tensor_shell(self->size[0], self->size[1]);
    view->stride[0] = self->stride[0];
    view->stride[1] = self->stride[1];
    tensor_set_storage(view, self->storage, self->offset);
    return view;
}

Tensor *tensor_narrow(const Tensor *self, int dimension, int first, int length) {
    REQUIRE(first >= 0 && first + length <= self->size[dimension]);
    Tensor *view = tensor_detach(self);
    view->offset += (size_t)first * self->stride[dimension];
    view->size[dimension] = length;
    return view;
}

Tensor *tensor_transpose(const Tensor *self) {
    Tensor *view = tensor_shell(self->size[1], self->size[0]);
    view->stride[0] = self->stride[1];
    view->stride[1] = self->stride[0];
    view->offset = self->offset;
    view->storage = self->storage;
    storage_retain(view->storage);
    return view;
}

static bool is_contiguous(const Tensor *self) {
    return self->stride[1] == 1 && (self->size[0] == 1 || self->stride[0] == self->size[1]);
}

Tensor *tensor_clone(const Tensor *self) {
    REQUIRE(self->storage->device == DEVICE_CUDA);
    Tensor *copy = tensor_empty(self->size[0], self->size[1], DEVICE_CUDA);
    launch_gather(tensor_data(copy), tensor_data(self), self->size[1], self->stride[0], self->stride[1],
                  tensor_numel(self), current_stream());
    return copy;
}

Tensor *tensor_contiguous(Tensor *self) {
    if (is_contiguous(self)) return tensor_retain(self);
    return tensor_clone(self);
}

Tensor *tensor_to(Tensor *self, Device device) {
    if (self->storage->device == device) {
        INCREF(self);
        return self;
    }
    Tensor *source = tensor_contiguous(self);
    Tensor *moved = tensor_empty(self->size[0], self->size[1], device);
    CUDA_CHECK(cudaMemcpyAsync(tensor_data(moved), tensor_data(source), tensor_numel(self) * sizeof(float),
                               cudaMemcpyDefault, current_stream()));
    CUDA_CHECK(cudaStreamSynchronize(current_stream()));
    tensor_release(source);
    return moved;
}
