// Adam. A parameter's moments are made at its first update, and kept in a hash table under its address.
#include "kernels.h"
#include "nn.h"
#include <stdint.h>

enum { BUCKETS = 5 };

typedef struct State {
    const Tensor *key; // kept alive by the list of parameters
    Tensor *exp_avg, *exp_avg_sq;
    int steps;
    struct State *next;
} State;

struct Adam {
    TensorList parameters;
    State *buckets[BUCKETS];
    float rate;
};

Adam *adam_new(const Module *model, float rate) {
    Adam *self = checked_calloc(1, sizeof *self);
    module_parameters(model, &self->parameters);
    self->rate = rate;
    return self;
}

static State *state_of(Adam *self, const Tensor *parameter) {
    State **bucket = &self->buckets[(uintptr_t)parameter / sizeof *parameter % BUCKETS];
    for (State *state = *bucket; state; state = state->next)
        if (state->key == parameter) return state;

    State *state = checked_calloc(1, sizeof *state);
    state->key = parameter;
    state->exp_avg = tensor_full(parameter->size[0], parameter->size[1], 0.0f);
    state->exp_avg_sq = tensor_full(parameter->size[0], parameter->size[1], 0.0f);
    state->next = *bucket;
    *bucket = state;
    return state;
}

static void drop_states(Adam *self) {
    for (int i = 0; i < BUCKETS; i++) {
        while (self->buckets[i]) {
            State *state = self->buckets[i];
            self->buckets[i] = state->next;
            tensor_release(state->exp_avg);
            tensor_release(state->exp_avg_sq);
            free(state);
        }
    }
}

void adam_step(Adam *self) {
    for (int i = 0; i < self->parameters.count; i++) {
        Tensor *parameter = self->parameters.items[i];
        if (!parameter->grad) continue;
        State *state = state_of(self, parameter);
        Tensor *grad = tensor_contiguous(parameter->grad);
        launch_adam(tensor_data(parameter), tensor_data(state->exp_avg), tensor_data(state->exp_avg_sq),
                    tensor_data(grad), self->rate, ++state->steps, tensor_numel(parameter), current_stream());
        tensor_release(grad);
    }
}

void adam_zero_grad(Adam *self) {
    for (int i = 0; i < self->parameters.count; i++) TENSOR_CLEAR(self->parameters.items[i]->grad);
}

void adam_restart(Adam *self, float rate) {
    drop_states(self);
    self->rate = rate;
}

void adam_free(Adam *self) {
    drop_states(self);
    list_destroy(&self->parameters);
    free(self);
}
