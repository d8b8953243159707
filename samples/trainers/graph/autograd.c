// The graph, and the backward pass over it. References run only from a result to its inputs, so releasing the
// loss frees the whole graph.
#include "tensor.h"

static bool grad_enabled = true;
static unsigned pass_number;

bool set_grad_enabled(bool enabled) {
    bool earlier = grad_enabled;
    grad_enabled = enabled;
    return earlier;
}

Node *node_attach(Tensor *result, BackwardFn *backward_fn, Tensor *const inputs[], int count) {
    bool wanted = false;
    for (int i = 0; i < count; i++) wanted |= inputs[i]->requires_grad;
    if (!grad_enabled || !wanted) return NULL;

    Node *node = checked_calloc(1, sizeof *node);
    node->backward = backward_fn;
    node->input_count = count;
    for (int i = 0; i < count; i++) node->inputs[i] = tensor_retain(inputs[i]);
    result->grad_fn = node;
    result->requires_grad = true;
    return node;
}

void node_save(Node *node, Tensor *tensor) {
    REQUIRE(node->saved_count < MAX_SAVED);
    node->saved[node->saved_count++] = tensor;
}

void node_free(Node *node) {
    for (int i = 0; i < node->saved_count; i++) tensor_release(node->saved[i]);
    for (int i = 0; i < node->input_count; i++) tensor_release(node->inputs[i]);
    free(node);
}

// Takes over the reference to `grad`. The sum is a new tensor, since two inputs may share one gradient.
static void accumulate_grad(Tensor *tensor, Tensor *grad) {
    if (!tensor->requires_grad) {
        tensor_release(grad);
        return;
    }
    if (!tensor->grad) {
        tensor->grad = grad;
        return;
    }
    Tensor *sum = tensor_add(tensor->grad, grad);
    tensor_release(grad);
    tensor_release(tensor->grad);
    tensor->grad = sum;
}

// Lists each result after those that it was computed from.
static void sort_graph(Tensor *tensor, TensorList *order) {
    if (!tensor->grad_fn || tensor->visited == pass_number) return;
    tensor->visited = pass_number;
    for (int i = 0; i < tensor->grad_fn->input_count; i++) sort_graph(tensor->grad_fn->inputs[i], order);
    list_append(order, tensor);
}

void backward(Tensor *loss) {
    TensorList order = {0};
    pass_number++;
    sort_graph(loss, &order);
    accumulate_grad(loss, tensor_full(1, 1, 1.0f));

    Tensor *result;
    while ((result = list_pop(&order))) {
        Node *node = result->grad_fn;
        Tensor *grads[MAX_INPUTS] = {0};
        node->backward(node, result->grad, grads);
        for (int i = 0; i < node->input_count; i++)
            if (grads[i]) accumulate_grad(node->inputs[i], grads[i]);
        TENSOR_CLEAR(result->grad); // only leaves keep theirs
        tensor_release(result);
    }
    list_destroy(&order);
}
