/* Cuts a synthetic series into chunks, and keeps the next few on the device. */
#include "net.h"
#include <math.h>

int ur_loader_open(ur_loader *loader, int length, int steps, int lanes, int features) {
    *loader = (ur_loader){.steps = steps, .lanes = lanes, .features = features, .length = length};
    size_t bytes = sizeof(float) * (steps + 1) * lanes * features;
    return cudaMallocHost((void **)&loader->staging, bytes) == cudaSuccess ? UR_OK : UR_ENOMEM;
}

static int prefetch(ur_loader *loader) {
    ur_chunk *slot = &loader->ring[(loader->head + loader->queued) % UR_PREFETCH];
    int err, rows = loader->steps * loader->lanes, stride = loader->lanes * loader->features;
    ur_array series = {0};
    for (int t = 0; t <= loader->steps; t++)
        for (int i = 0; i < stride; i++)
            loader->staging[t * stride + i] = sinf(0.1f * (loader->position + t) + i);
    UR_TRY(ur_array_upload(&series, loader->staging, rows + loader->lanes, loader->features));
    UR_TRY(ur_array_window(&slot->inputs, &series, 0, rows, loader->features));
    UR_TRY(ur_array_window(&slot->targets, &series, stride, rows, loader->features));
    slot->steps = loader->steps;
    slot->lanes = loader->lanes;
    loader->position += loader->steps;
    loader->queued++;
done:
    if (err) ur_chunk_clear(slot);
    ur_array_clear(&series);
    return err;
}

int ur_loader_next(ur_loader *loader, ur_chunk *chunk) {
    while (loader->queued < UR_PREFETCH && loader->position + loader->steps <= loader->length) {
        int err = prefetch(loader);
        if (err != UR_OK) return err;
    }
    if (loader->queued == 0) return UR_END;
    *chunk = loader->ring[loader->head];
    loader->ring[loader->head] = (ur_chunk){0};
    loader->head = (loader->head + 1) % UR_PREFETCH;
    loader->queued--;
    return UR_OK;
}

void ur_loader_close(ur_loader *loader) {
    for (int i = 0; i < UR_PREFETCH; i++) ur_chunk_clear(&loader->ring[i]);
    if (loader->staging) cudaFreeHost(loader->staging);
}

void ur_chunk_clear(ur_chunk *chunk) {
    ur_array_clear(&chunk->inputs);
    ur_array_clear(&chunk->targets);
}
