// Fits a residual perceptron to a smooth function, at two learning rates, and keeps each run's best weights.
#include "nn.h"
#include <math.h>

enum { FEATURES = 8, HIDDEN = 32, TRAIN_ROWS = 200, VALID_ROWS = 96, BATCH = 32 };
enum { EPOCHS = 4, RESTART_EPOCH = 2, LOG_EVERY = 2 };

typedef struct {
    Tensor *inputs, *targets;
} Batch;

// Each row has the features, then the target.
static Tensor *load_table(int rows) {
    Tensor *table = tensor_uniform(rows, FEATURES + 1, 1.0f);
    for (int i = 0; i < rows; i++) {
        float *row = tensor_data(table) + i * (FEATURES + 1);
        row[FEATURES] = sinf(row[0] + row[1]) - 0.5f * row[2];
    }
    Tensor *on_device = tensor_to(table, DEVICE_CUDA);
    tensor_release(table);
    return on_device;
}

static Batch batch_at(const Tensor *table, int first, int size) {
    int left = table->size[0] - first;
    Tensor *rows = tensor_narrow(table, 0, first, left < size ? left : size);
    Batch batch = {tensor_narrow(rows, 1, 0, FEATURES), tensor_narrow(rows, 1, FEATURES, 1)};
    tensor_release(rows);
    return batch;
}

static void batch_release(Batch *batch) {
    TENSOR_CLEAR(batch->inputs);
    TENSOR_CLEAR(batch->targets);
}

static Module *build_model(void) {
    Module *block = residual_new();
    module_add(block, linear_new(HIDDEN, HIDDEN));
    module_add(block, tanh_new());
    module_add(block, dropout_new(0.1f));

    Module *net = sequential_new();
    module_add(net, linear_new(FEATURES, HIDDEN));
    module_add(net, tanh_new());
    module_add(net, block);
    module_add(net, linear_new(HIDDEN, 1));
    return net;
}

static Tensor *compute_loss(Module *model, const Batch *batch, bool training) {
    Tensor *prediction = module_forward(model, batch->inputs, training);
    Tensor *loss = fn_mse_loss(prediction, batch->targets);
    tensor_release(prediction);
    return loss;
}

static float mean_of(const TensorList *scalars) {
    float sum = 0.0f;
    for (int i = 0; i < scalars->count; i++) sum += tensor_item(scalars->items[i]);
    return sum / scalars->count;
}

// Reading a loss back stalls the stream, so the losses wait on the device until the next line of the log.
static void train_epoch(Module *model, Adam *optimizer, const Tensor *table) {
    TensorList recent = {0};
    for (int first = 0; first < table->size[0]; first += BATCH) {
        Batch batch = batch_at(table, first, BATCH);
        if (batch.inputs->size[0] < BATCH) { // too few rows for a steady gradient
            batch_release(&batch);
            break;
        }
        adam_zero_grad(optimizer);
        Tensor *loss = compute_loss(model, &batch, true);
        backward(loss);
        adam_step(optimizer);

        Tensor *value = tensor_detach(loss);
        list_append(&recent, value);
        tensor_release(value);
        if (recent.count == LOG_EVERY) {
            printf("  row %3d: loss %.4f\n", first, mean_of(&recent));
            list_clear(&recent);
        }
        tensor_release(loss);
        batch_release(&batch);
    }
    list_destroy(&recent);
}

static float evaluate(Module *model, const Tensor *table) {
    bool was_enabled = set_grad_enabled(false);
    Batch all = batch_at(table, 0, table->size[0]);
    Tensor *valid_loss = compute_loss(model, &all, false);
    float result = tensor_item(valid_loss);
    tensor_release(valid_loss);
    batch_release(&all);
    set_grad_enabled(was_enabled);
    return result;
}

static void take_snapshot(const Module *model, TensorList *snapshot) {
    TensorList weights = {0};
    module_parameters(model, &weights);
    list_clear(snapshot);
    for (int i = 0; i < weights.count; i++) {
        Tensor *copy = tensor_clone(weights.items[i]);
        list_append(snapshot, copy);
        tensor_release(copy);
    }
    list_destroy(&weights);
}

static bool write_snapshot(const TensorList *snapshot, FILE *file) {
    for (int i = 0; i < snapshot->count; i++) {
        Tensor *on_host = tensor_to(snapshot->items[i], DEVICE_CPU);
        size_t count = tensor_numel(on_host);
        bool written = fwrite(tensor_data(on_host), sizeof(float), count, file) == count;
        tensor_release(on_host);
        if (!written) return false;
    }
    return true;
}

static bool fit(const Tensor *train_table, const Tensor *valid_table, float rate, FILE *file) {
    Module *model = build_model();
    module_to(model, DEVICE_CUDA);
    Adam *optimizer = adam_new(model, rate);
    TensorList best = {0};
    float best_loss = INFINITY;
    bool ok = false;

    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        if (epoch == RESTART_EPOCH) adam_restart(optimizer, rate / 4);
        train_epoch(model, optimizer, train_table);
        float score = evaluate(model, valid_table);
        printf("rate %g, epoch %d: validation loss %.4f\n", rate, epoch, score);
        if (isnan(score)) goto done;
        if (score <= best_loss) {
            best_loss = score;
            take_snapshot(model, &best);
        }
    }
    ok = write_snapshot(&best, file);
done:
    list_destroy(&best);
    adam_free(optimizer);
    module_free(model);
    return ok;
}

int main(void) {
    static const float rates[] = {1e-2f, 3e-3f};
    FILE *file = tmpfile();
    REQUIRE(file);
    context_init();
    Tensor *train_table = load_table(TRAIN_ROWS);
    Tensor *valid_table = load_table(VALID_ROWS);

    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        if (!fit(train_table, valid_table, rates[i], file)) printf("rate %g: no weights saved\n", rates[i]);

    tensor_release(valid_table);
    tensor_release(train_table);
    context_shutdown();
    fclose(file);
    return 0;
}
