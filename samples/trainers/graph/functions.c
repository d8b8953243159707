// Each function computes its result, and gives it a node that knows the derivative.
#include "kernels.h"
#include "nn.h"

static void linear_backward(const Node *node, Tensor *grad_output, Tensor *grads[MAX_INPUTS]) {
    Tensor *input = node->inputs[0], *weight = node->inputs[1];
    if (input->requires_grad) grads[0] = tensor_matmul(grad_output, weight);
    Tensor *grad_t = tensor_transpose(grad_output);
    grads[1] = tensor_matmul(grad_t, input);
    tensor_release(grad_t);
    grads[2] = tensor_sum_rows(grad_output);
}

Tensor *fn_linear(Tensor *input, Tensor *weight, Tensor *bias) {
    Tensor *weight_t = tensor_transpose(weight);
    Tensor *projected = tensor_matmul(input, weight_t);
    Tensor *output = tensor_add(projected, bias);
    tensor_release(projected);
    tensor_release(weight_t);
    node_attach(output, linear_backward, (Tensor *[]){input, weight, bias}, 3);
    return output;
}

static void add_backward(const Node *node, Tensor *grad_output, Tensor *grads[MAX_INPUTS]) {
    for (int i = 0; i < node->input_count; i++) grads[i] = tensor_retain(grad_output);
}

Tensor *fn_add(Tensor *a, Tensor *b) {
    Tensor *output = tensor_add(a, b);
    Tensor *terms[] = {a, b};
    node_attach(output, add_backward, terms, 2);
    return output;
}

static void tanh_backward(const Node *node, Tensor *grad_output, Tensor *grads[MAX_INPUTS]) {
    const Tensor *output = node->saved[0];
    Tensor *slope = tensor_empty(output->size[0], output->size[1], DEVICE_CUDA);
    launch_tanh_slope(tensor_data(slope), tensor_data(output), tensor_numel(output), current_stream());
    grads[0] = tensor_mul(grad_output, slope);
    tensor_release(slope);
}

Tensor *fn_tanh(Tensor *input) {
    Tensor *output = tensor_clone(input);
    launch_tanh(tensor_data(output), tensor_numel(output), current_stream());
    Node *node = node_attach(output, tanh_backward, &input, 1);
    // The output owns the node, so the node saves a view of it: the output itself would close a cycle.
    if (node) node_save(node, tensor_detach(output));
    return output;
}

static void dropout_backward(const Node *node, Tensor *grad_output, Tensor *grads[MAX_INPUTS]) {
    grads[0] = tensor_mul(grad_output, node->saved[0]);
}

Tensor *fn_dropout(Tensor *input, float probability, bool training) {
    if (!training || probability == 0.0f) return tensor_retain(input);
    Tensor *mask = tensor_empty(input->size[0], input->size[1], DEVICE_CUDA);
    launch_dropout_mask(tensor_data(mask), probability, rand(), tensor_numel(mask), current_stream());
    Tensor *output = tensor_mul(input, mask);
    Node *node = node_attach(output, dropout_backward, &input, 1);
    if (node) node_save(node, tensor_retain(mask));
    tensor_release(mask);
    return output;
}

static void mse_backward(const Node *node, Tensor *grad_output, Tensor *grads[MAX_INPUTS]) {
    Tensor *error = node->saved[0];
    Tensor *factor = tensor_full(1, 1, 2.0f / tensor_numel(error));
    Tensor *scale = tensor_mul(factor, grad_output);
    grads[0] = tensor_mul(error, scale);
    tensor_release(scale);
    tensor_release(factor);
}

Tensor *fn_mse_loss(Tensor *prediction, Tensor *target) {
    Tensor *error = tensor_sub(prediction, target);
    Tensor *output = tensor_mean_square(error);
    Node *node = node_attach(output, mse_backward, &prediction, 1);
    if (node)
        node_save(node, error);
    else
        tensor_release(error);
    return output;
}
