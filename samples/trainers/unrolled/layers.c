#include "kernels.h"
#include "net.h"

typedef struct {
    ur_layer base;
    ur_param loop;
    ur_array state; /* the last output */
    ur_array carry; /* the gradient from the following time step */
} elman_layer;

static void param_clear(ur_param *param) {
    ur_array_clear(&param->value);
    ur_array_clear(&param->grad);
}

static int dense_forward(ur_layer *layer, const ur_array *x, ur_array *y, ur_frame *frame) {
    const ur_array *ones = ur_ones(x->rows);
    if (!ones) return UR_ENOMEM;
    if (frame) ur_array_view(&frame->input, x);
    int err = ur_gemm(0, 0, x, &layer->weight.value, 0.0f, y);
    return err ? err : ur_gemm(0, 0, ones, &layer->bias.value, 1.0f, y);
}

static int dense_backward(ur_layer *layer, const ur_frame *frame, ur_array *dy, ur_array *dx) {
    const ur_array *ones = ur_ones(dy->rows);
    if (!ones) return UR_ENOMEM;
    int err = ur_gemm(1, 0, &frame->input, dy, 1.0f, &layer->weight.grad);
    if (!err) err = ur_gemm(1, 0, ones, dy, 1.0f, &layer->bias.grad);
    return err ? err : ur_gemm(0, 1, dy, &layer->weight.value, 0.0f, dx);
}

static int elman_forward(ur_layer *layer, const ur_array *x, ur_array *y, ur_frame *frame) {
    elman_layer *self = (elman_layer *)layer;
    int err;
    if (!self->state.data) UR_TRY(ur_array_zeros(&self->state, x->rows, layer->bias.value.cols));
    UR_TRY(dense_forward(layer, x, y, frame));
    UR_TRY(ur_gemm(0, 0, &self->state, &self->loop.value, 1.0f, y));
    k_tanh(ur_ptr(y), ur_size(y), ur_dev.stream);
    if (frame) {
        ur_array_move(&frame->previous, &self->state);
        ur_array_view(&frame->output, y);
    } else {
        ur_array_clear(&self->state);
    }
    ur_array_view(&self->state, y);
done:
    return err;
}

static int elman_backward(ur_layer *layer, const ur_frame *frame, ur_array *dy, ur_array *dx) {
    elman_layer *self = (elman_layer *)layer;
    int err;
    UR_TRY(ur_array_unshare(dy));
    if (self->carry.data) UR_TRY(ur_axpy(1.0f, &self->carry, dy));
    k_tanh_backward(ur_ptr(dy), ur_ptr(&frame->output), ur_size(dy), ur_dev.stream);
    UR_TRY(ur_gemm(1, 0, &frame->previous, dy, 1.0f, &self->loop.grad));
    UR_TRY(ur_gemm(0, 1, dy, &self->loop.value, 0.0f, &self->carry));
    err = dense_backward(layer, frame, dy, dx);
done:
    return err;
}

static void elman_truncate(ur_layer *layer, int forget) {
    elman_layer *self = (elman_layer *)layer;
    ur_array_clear(&self->carry);
    if (forget) ur_array_clear(&self->state);
}

static void elman_destroy(ur_layer *layer) {
    elman_truncate(layer, 1);
    param_clear(&((elman_layer *)layer)->loop);
}

static const struct ur_layer_ops dense_ops = {.forward = dense_forward, .backward = dense_backward};
static const struct ur_layer_ops elman_ops = {elman_forward, elman_backward, elman_truncate, elman_destroy};

static ur_layer *layer_new(size_t size, const struct ur_layer_ops *ops, ur_net *net, int inputs,
                           int outputs) {
    ur_layer *layer = calloc(1, size);
    if (!layer) return NULL;
    layer->ops = ops;
    if (ur_net_claim(net, &layer->weight, inputs, outputs) || ur_net_claim(net, &layer->bias, 1, outputs)) {
        ur_layer_free(layer);
        return NULL;
    }
    return layer;
}

ur_layer *ur_dense_new(ur_net *net, int inputs, int outputs) {
    return layer_new(sizeof(ur_layer), &dense_ops, net, inputs, outputs);
}

ur_layer *ur_elman_new(ur_net *net, int inputs, int outputs) {
    elman_layer *self = (elman_layer *)layer_new(sizeof *self, &elman_ops, net, inputs, outputs);
    if (!self) return NULL;
    if (ur_net_claim(net, &self->loop, outputs, outputs) == UR_OK) return &self->base;
    ur_layer_free(&self->base);
    return NULL;
}

void ur_layer_pop_frame(ur_layer *layer) {
    ur_frame *frame = layer->frames;
    layer->frames = frame->earlier;
    ur_array_clear(&frame->input);
    ur_array_clear(&frame->previous);
    ur_array_clear(&frame->output);
    free(frame);
}

void ur_layer_free(ur_layer *layer) {
    while (layer->frames) ur_layer_pop_frame(layer);
    if (layer->ops->destroy) layer->ops->destroy(layer);
    param_clear(&layer->weight);
    param_clear(&layer->bias);
    free(layer);
}
