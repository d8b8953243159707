/* Recurrent networks, trained by truncated back-propagation through time. */
#ifndef UR_NET_H
#define UR_NET_H

#include "array.h"

/* Windows on the network's two flat arrays. */
typedef struct {
    ur_array value, grad;
} ur_param;

/* What one time step of a layer keeps for the backward pass. */
typedef struct ur_frame {
    struct ur_frame *earlier;
    ur_array input, previous, output;
} ur_frame;

typedef struct ur_layer {
    const struct ur_layer_ops *ops;
    ur_param weight, bias;
    ur_frame *frames;
} ur_layer;

struct ur_layer_ops {
    int (*forward)(ur_layer *layer, const ur_array *x, ur_array *y, ur_frame *frame);
    int (*backward)(ur_layer *layer, const ur_frame *frame, ur_array *dy, ur_array *dx);
    void (*truncate)(ur_layer *layer, int forget); /* optional, like destroy */
    void (*destroy)(ur_layer *layer);
};

enum { UR_MAX_LAYERS = 8, UR_PREFETCH = 3 };

typedef struct {
    ur_array weights, grads, velocity;
    size_t claimed;
    ur_layer *layers[UR_MAX_LAYERS];
    int depth;
} ur_net;

ur_layer *ur_dense_new(ur_net *net, int inputs, int outputs);
ur_layer *ur_elman_new(ur_net *net, int inputs, int outputs);
void ur_layer_pop_frame(ur_layer *layer);
void ur_layer_free(ur_layer *layer);

int ur_net_new(ur_net **out, const int *widths, int depth);
int ur_net_claim(ur_net *net, ur_param *param, int rows, int cols);
int ur_net_forward(ur_net *net, const ur_array *x, ur_array *y, int training);
int ur_net_backward(ur_net *net, const ur_array *dy); /* undoes the latest forward step */
void ur_net_truncate(ur_net *net, int forget);
int ur_net_update(ur_net *net, float rate);
void ur_net_free(ur_net *net);

/* `steps` time steps, of `lanes` rows each. The targets are the inputs, one step later. */
typedef struct {
    ur_array inputs, targets;
    int steps, lanes;
} ur_chunk;

typedef struct {
    ur_chunk ring[UR_PREFETCH];
    int head, queued;
    float *staging;
    int steps, lanes, features, position, length;
} ur_loader;

int ur_loader_open(ur_loader *loader, int length, int steps, int lanes, int features);
int ur_loader_next(ur_loader *loader, ur_chunk *chunk); /* UR_END after the last */
void ur_loader_close(ur_loader *loader);
void ur_chunk_clear(ur_chunk *chunk);

/* The best weights so far, best first. */
typedef struct ur_snapshot {
    struct ur_snapshot *next;
    float loss;
    ur_array saved;
} ur_snapshot;

int ur_snapshots_offer(ur_snapshot **list, int keep, const ur_net *net, float loss);
int ur_snapshots_average(const ur_snapshot *list, ur_net *net);
void ur_snapshots_free(ur_snapshot *list);

#endif
