// Modules form a tree. Each owns its children, and a reference to each of its parameters.
#include "nn.h"
#include <math.h>

static Module *module_new(Tensor *(*forward)(Module *, Tensor *, bool)) {
    Module *self = checked_calloc(1, sizeof *self);
    self->forward = forward;
    return self;
}

void module_add(Module *self, Module *child) {
    Module **link = &self->first_child;
    while (*link) link = &(*link)->next_sibling;
    *link = child;
}

void module_free(Module *self) {
    Module *child = self->first_child;
    while (child) {
        Module *next = child->next_sibling;
        module_free(child);
        child = next;
    }
    list_destroy(&self->parameters);
    free(self);
}

// A parameter stays the same tensor, so lists that hold it see the move.
void module_to(Module *self, Device device) {
    for (int i = 0; i < self->parameters.count; i++) {
        Tensor *parameter = self->parameters.items[i];
        Tensor *moved = tensor_to(parameter, device);
        tensor_set_storage(parameter, moved->storage, moved->offset);
        tensor_release(moved);
    }
    for (Module *child = self->first_child; child; child = child->next_sibling) module_to(child, device);
}

void module_parameters(const Module *self, TensorList *out) {
    for (int i = 0; i < self->parameters.count; i++) list_append(out, self->parameters.items[i]);
    for (const Module *child = self->first_child; child; child = child->next_sibling)
        module_parameters(child, out);
}

static void add_parameter(Module *self, int rows, int columns, float bound) {
    Tensor *parameter = tensor_uniform(rows, columns, bound);
    parameter->requires_grad = true;
    list_append(&self->parameters, parameter);
    tensor_release(parameter);
}

static Tensor *linear_forward(Module *self, Tensor *input, bool training) {
    (void)training;
    return fn_linear(input, self->parameters.items[0], self->parameters.items[1]);
}

Module *linear_new(int inputs, int outputs) {
    Module *self = module_new(linear_forward);
    add_parameter(self, outputs, inputs, 1.0f / sqrtf(inputs));
    add_parameter(self, 1, outputs, 0.0f);
    return self;
}

static Tensor *tanh_forward(Module *self, Tensor *input, bool training) {
    (void)self;
    (void)training;
    return fn_tanh(input);
}

Module *tanh_new(void) { return module_new(tanh_forward); }

static Tensor *dropout_forward(Module *self, Tensor *input, bool training) {
    return fn_dropout(input, self->probability, training);
}

Module *dropout_new(float probability) {
    Module *self = module_new(dropout_forward);
    self->probability = probability;
    return self;
}

static Tensor *sequential_forward(Module *self, Tensor *input, bool training) {
    Tensor *hidden = tensor_retain(input);
    for (Module *child = self->first_child; child; child = child->next_sibling) {
        Tensor *output = module_forward(child, hidden, training);
        tensor_release(hidden);
        hidden = output;
    }
    return hidden;
}

Module *sequential_new(void) { return module_new(sequential_forward); }

static Tensor *residual_forward(Module *self, Tensor *input, bool training) {
    Tensor *branch = sequential_forward(self, input, training);
    Tensor *output = fn_add(input, branch);
    tensor_release(branch);
    return output;
}

Module *residual_new(void) { return module_new(residual_forward); }
