// Differentiable functions, modules and the optimizer. tensor.h's rule on references holds here too.
#ifndef NN_H
#define NN_H

#include "tensor.h"

Tensor *fn_linear(Tensor *input, Tensor *weight, Tensor *bias);
Tensor *fn_add(Tensor *a, Tensor *b);
Tensor *fn_tanh(Tensor *input);
Tensor *fn_dropout(Tensor *input, float probability, bool training);
Tensor *fn_mse_loss(Tensor *prediction, Tensor *target);

typedef struct Module Module;
struct Module {
    Tensor *(*forward)(Module *self, Tensor *input, bool training);
    TensorList parameters;
    Module *first_child, *next_sibling;
    float probability; // of a dropout
};

Module *linear_new(int inputs, int outputs);
Module *tanh_new(void);
Module *dropout_new(float probability);
Module *sequential_new(void);
Module *residual_new(void);                   // a sequence that adds its input to its output
void module_add(Module *self, Module *child); // takes over the child
void module_free(Module *self);
void module_to(Module *self, Device device);
void module_parameters(const Module *self, TensorList *out);

static inline Tensor *module_forward(Module *self, Tensor *input, bool training) {
    return self->forward(self, input, training);
}

typedef struct Adam Adam;
Adam *adam_new(const Module *model, float rate);
void adam_step(Adam *self);
void adam_zero_grad(Adam *self);
void adam_restart(Adam *self, float rate); // forgets the moments
void adam_free(Adam *self);

#endif
