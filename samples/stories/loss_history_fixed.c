// The plot needs the number, not the tensor.
#include "tensor.h"

#include <stdio.h>

typedef struct Entry {
    float loss;
    struct Entry *previous;
} Entry;

static Entry *history;

static void remember(float loss) {
    Entry *entry = malloc(sizeof *entry);
    if (!entry) abort();
    entry->loss = loss;
    entry->previous = history;
    history = entry;
}

int main(void) {
    for (int step = 0; step < 100; step++) {
        Tensor *loss = tensor_on_device(1);
        remember(tensor_item(loss));
        tensor_free(loss);
    }
    for (const Entry *entry = history; entry; entry = entry->previous) printf("%f\n", entry->loss);
    return 0;
}
