// "I only keep the losses, for a plot, and memory grows with every step."
#include "tensor.h"

#include <stdio.h>

typedef struct Entry {
    Tensor *loss;
    struct Entry *previous;
} Entry;

static Entry *history;

static void remember(Tensor *loss) {
    Entry *entry = malloc(sizeof *entry);
    if (!entry) abort();
    entry->loss = loss;
    entry->previous = history;
    history = entry;
}

int main(void) {
    for (int step = 0; step < 100; step++) {
        Tensor *loss = tensor_on_device(1);
        remember(loss);
    }
    for (const Entry *entry = history; entry; entry = entry->previous)
        printf("%f\n", tensor_item(entry->loss));
    return 0;
}
