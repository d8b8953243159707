// Matrices of floats. A Storage is a counted block of memory, and a Tensor is a counted view of one.
//
// A function that returns a tensor gives its caller a reference to release, and borrows its arguments, unless
// its comment says otherwise.
#ifndef TENSOR_H
#define TENSOR_H

#include "base.h"

typedef enum { DEVICE_CPU, DEVICE_CUDA } Device;

typedef struct {
    Header header;
    Device device;
    size_t count;
    float *data;
} Storage;

typedef struct Node Node;

typedef struct Tensor {
    Header header;
    Storage *storage;
    size_t offset;
    int size[2], stride[2];
    bool requires_grad;
    unsigned visited; // the last backward pass that reached it
    struct Tensor *grad;
    Node *grad_fn; // NULL for a leaf
} Tensor;

typedef struct {
    Tensor **items;
    int count, capacity;
} TensorList;

#define TENSOR_CLEAR(slot)                                                                                   \
    do {                                                                                                     \
        Tensor *cleared = (slot);                                                                            \
        (slot) = NULL;                                                                                       \
        tensor_release(cleared);                                                                             \
    } while (0)

static inline int tensor_numel(const Tensor *self) { return self->size[0] * self->size[1]; }
static inline float *tensor_data(const Tensor *self) { return self->storage->data + self->offset; }

Storage *storage_new(size_t count, Device device);
void storage_retain(Storage *self);
void storage_release(Storage *self);

Tensor *tensor_empty(int rows, int columns, Device device);
Tensor *tensor_retain(Tensor *self);
void tensor_release(Tensor *self);
void tensor_set_storage(Tensor *self, Storage *storage, size_t offset);

// Views share their source's storage, and are no part of its graph.
Tensor *tensor_detach(const Tensor *self);
Tensor *tensor_narrow(const Tensor *self, int dimension, int first, int length);
Tensor *tensor_transpose(const Tensor *self);

Tensor *tensor_clone(const Tensor *self);
Tensor *tensor_contiguous(Tensor *self);        // may be `self`, with one more reference
Tensor *tensor_to(Tensor *self, Device device); // the same

Tensor *tensor_full(int rows, int columns, float value);
Tensor *tensor_uniform(int rows, int columns, float bound); // on the host
Tensor *tensor_add(Tensor *a, Tensor *b);
Tensor *tensor_sub(Tensor *a, Tensor *b);
Tensor *tensor_mul(Tensor *a, Tensor *b);
Tensor *tensor_matmul(Tensor *a, Tensor *b);
Tensor *tensor_sum_rows(Tensor *self);
Tensor *tensor_mean_square(Tensor *self);
float tensor_item(const Tensor *self);
Tensor *context_ones(int count);

void list_append(TensorList *list, Tensor *tensor); // takes a reference of its own
Tensor *list_pop(TensorList *list);                 // hands the list's reference over; NULL if it is empty
void list_clear(TensorList *list);
void list_destroy(TensorList *list);

enum { MAX_INPUTS = 3, MAX_SAVED = 2 };

// Fills `grads` with a new reference for each input that needs a gradient.
typedef void BackwardFn(const Node *node, Tensor *grad_output, Tensor *grads[MAX_INPUTS]);

// The operation that made a tensor. That tensor owns it, and it owns its inputs and what it saved.
struct Node {
    BackwardFn *backward;
    Tensor *inputs[MAX_INPUTS];
    Tensor *saved[MAX_SAVED];
    int input_count, saved_count;
};

bool set_grad_enabled(bool enabled); // returns the earlier setting
// Makes a node the result's grad_fn, and returns it. Returns NULL if no gradient is wanted.
Node *node_attach(Tensor *result, BackwardFn *backward_fn, Tensor *const inputs[], int count);
void node_save(Node *node, Tensor *tensor); // takes over the caller's reference
void node_free(Node *node);
void backward(Tensor *loss);

#endif
