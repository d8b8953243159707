/* Trains a recurrent network to predict the next value of a series, and averages its best weights. */
#include "net.h"
#include <math.h>
#include <stdio.h>

enum {
    FEATURES = 16,
    STEPS = 4,
    LANES = 8,
    TEST_LANES = 32,
    LENGTH = 24,
    TEST_CHUNKS = 2,
    EPOCHS = 5,
    KEEP = 2
};

/* Runs time step t, adds to the loss, and gives the prediction's error, which is also its gradient. */
static int run_step(ur_net *net, const ur_chunk *chunk, int t, int training, ur_array *error, float *loss) {
    ur_array x = {0}, target = {0}, prediction = {0};
    size_t first = (size_t)t * chunk->lanes * FEATURES;
    float squares;
    int err;
    UR_TRY(ur_array_window(&x, &chunk->inputs, first, chunk->lanes, FEATURES));
    UR_TRY(ur_array_window(&target, &chunk->targets, first, chunk->lanes, FEATURES));
    UR_TRY(ur_net_forward(net, &x, &prediction, training));
    UR_TRY(ur_array_unshare(&prediction));
    UR_TRY(ur_axpy(-1.0f, &target, &prediction));
    UR_TRY(ur_sum_squares(&prediction, &squares));
    *loss += squares / ur_size(&prediction) / chunk->steps;
    if (error) ur_array_move(error, &prediction);
done:
    ur_array_clear(&prediction);
    ur_array_clear(&target);
    ur_array_clear(&x);
    return err;
}

static int train_chunk(ur_net *net, const ur_chunk *chunk, float rate) {
    ur_array *errors = calloc(chunk->steps, sizeof *errors);
    float loss = 0.0f;
    int err = UR_OK;
    if (!errors) return UR_ENOMEM;
    for (int t = 0; t < chunk->steps; t++) UR_TRY(run_step(net, chunk, t, 1, &errors[t], &loss));
    if (!isfinite(loss)) goto done; /* skip the update */
    for (int t = chunk->steps - 1; t >= 0; t--) UR_TRY(ur_net_backward(net, &errors[t]));
    err = ur_net_update(net, rate);
done:
    ur_net_truncate(net, !isfinite(loss));
    for (int t = 0; t < chunk->steps; t++) ur_array_clear(&errors[t]);
    free(errors);
    return err;
}

static int train_epoch(ur_net *net, float rate) {
    ur_loader loader;
    ur_chunk chunk;
    int err = ur_loader_open(&loader, LENGTH, STEPS, LANES, FEATURES);
    while (err == UR_OK && (err = ur_loader_next(&loader, &chunk)) == UR_OK) {
        err = train_chunk(net, &chunk, rate);
        ur_chunk_clear(&chunk);
    }
    ur_net_truncate(net, 1);
    ur_loader_close(&loader);
    return err == UR_END ? UR_OK : err;
}

static int validate(ur_net *net, float *loss) {
    ur_loader held_out;
    ur_chunk sample = {0};
    int err;
    *loss = 0.0f;
    UR_TRY(ur_loader_open(&held_out, LENGTH, STEPS, TEST_LANES, FEATURES));
    for (int i = 0; i < TEST_CHUNKS; i++) {
        UR_TRY(ur_loader_next(&held_out, &sample));
        for (int t = 0; t < sample.steps; t++) UR_TRY(run_step(net, &sample, t, 0, NULL, loss));
        ur_chunk_clear(&sample);
    }
    *loss /= TEST_CHUNKS;
done:
    ur_chunk_clear(&sample);
    ur_net_truncate(net, 1);
    ur_loader_close(&held_out);
    return err;
}

static int fit(int hidden) {
    const int widths[] = {FEATURES, hidden, hidden, FEATURES};
    ur_net *net = NULL;
    ur_snapshot *best = NULL;
    float loss;
    int err;
    UR_TRY(ur_net_new(&net, widths, 3));
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        UR_TRY(train_epoch(net, 0.002f / (1 + epoch)));
        UR_TRY(validate(net, &loss));
        UR_TRY(ur_snapshots_offer(&best, KEEP, net, loss));
    }
    UR_TRY(ur_snapshots_average(best, net));
    UR_TRY(validate(net, &loss));
    printf("%d hidden units: loss %.4f\n", hidden, loss);
done:
    ur_snapshots_free(best);
    ur_net_free(net);
    return err;
}

int main(void) {
    int err = ur_init();
    if (err == UR_OK) {
        for (int hidden = 32; hidden <= 64 && err == UR_OK; hidden *= 2) err = fit(hidden);
        ur_shutdown();
    }
    if (err != UR_OK) fprintf(stderr, "training failed with status %d\n", err);
    return err == UR_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
