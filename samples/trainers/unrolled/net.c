#include "net.h"
#include "kernels.h"

static int random_row(ur_array *out, int count) {
    float *host = malloc(sizeof *host * count);
    if (!host) return UR_ENOMEM;
    unsigned seed = 1;
    for (int i = 0; i < count; i++) {
        seed = seed * 1664525u + 1013904223u;
        host[i] = 0.2f * ((float)(seed >> 8) / 16777216.0f - 0.5f);
    }
    int err = ur_array_upload(out, host, 1, count);
    free(host);
    return err;
}

/* Recurrent layers under one dense layer. `widths` has depth + 1 entries. */
int ur_net_new(ur_net **out, const int *widths, int depth) {
    int err, count = 0;
    if (depth < 1 || depth > UR_MAX_LAYERS) return UR_ESHAPE;
    for (int i = 0; i < depth; i++)
        count += (widths[i] + 1 + (i < depth - 1) * widths[i + 1]) * widths[i + 1];
    ur_net *net = calloc(1, sizeof *net);
    if (!net) return UR_ENOMEM;
    UR_TRY(random_row(&net->weights, count));
    UR_TRY(ur_array_zeros(&net->grads, 1, count));
    for (int i = 0; i < depth; i++) {
        ur_layer *layer = (i < depth - 1 ? ur_elman_new : ur_dense_new)(net, widths[i], widths[i + 1]);
        UR_TRY(layer ? UR_OK : UR_ENOMEM);
        net->layers[net->depth++] = layer;
    }
    *out = net;
    return UR_OK;
done:
    ur_net_free(net);
    return err;
}

int ur_net_claim(ur_net *net, ur_param *param, int rows, int cols) {
    int err = ur_array_window(&param->value, &net->weights, net->claimed, rows, cols);
    if (!err) err = ur_array_window(&param->grad, &net->grads, net->claimed, rows, cols);
    if (!err) net->claimed += (size_t)rows * cols;
    return err;
}

int ur_net_forward(ur_net *net, const ur_array *x, ur_array *y, int training) {
    ur_array current, next = {0};
    int err = UR_OK;
    ur_array_view(&current, x);
    for (int i = 0; i < net->depth; i++) {
        ur_layer *layer = net->layers[i];
        ur_frame *frame = NULL;
        if (training) {
            UR_TRY((frame = calloc(1, sizeof *frame)) ? UR_OK : UR_ENOMEM);
            frame->earlier = layer->frames;
            layer->frames = frame;
        }
        UR_TRY(layer->ops->forward(layer, &current, &next, frame));
        ur_array_move(&current, &next);
    }
    ur_array_move(y, &current);
done:
    ur_array_clear(&next);
    ur_array_clear(&current);
    return err;
}

int ur_net_backward(ur_net *net, const ur_array *dy) {
    ur_array upstream, downstream = {0};
    int err = UR_OK;
    ur_array_view(&upstream, dy);
    for (int i = net->depth - 1; i >= 0; i--) {
        ur_layer *layer = net->layers[i];
        UR_TRY(layer->ops->backward(layer, layer->frames, &upstream, &downstream));
        ur_layer_pop_frame(layer);
        ur_array_move(&upstream, &downstream);
    }
done:
    ur_array_clear(&downstream);
    ur_array_clear(&upstream);
    return err;
}

/* No gradient flows back past this point. With `forget`, no state flows forward either. */
void ur_net_truncate(ur_net *net, int forget) {
    for (int i = 0; i < net->depth; i++) {
        ur_layer *layer = net->layers[i];
        while (layer->frames) ur_layer_pop_frame(layer);
        if (layer->ops->truncate) layer->ops->truncate(layer, forget);
    }
}

int ur_net_update(ur_net *net, float rate) {
    int count = ur_size(&net->weights);
    if (!net->velocity.data && ur_array_zeros(&net->velocity, 1, count) != UR_OK) return UR_ENOMEM;
    k_momentum(ur_ptr(&net->weights), ur_ptr(&net->velocity), ur_ptr(&net->grads), rate, count,
               ur_dev.stream);
    return UR_OK;
}

void ur_net_free(ur_net *net) {
    if (!net) return;
    for (int i = 0; i < net->depth; i++) ur_layer_free(net->layers[i]);
    ur_array_clear(&net->weights);
    ur_array_clear(&net->grads);
    ur_array_clear(&net->velocity);
    free(net);
}
