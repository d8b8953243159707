// "I move each trial's model off the GPU. The GPU is fine now, but the machine runs out of RAM."
#include "tensor.h"

#include <stdio.h>

int main(void) {
    for (int trial = 0; trial < 8; trial++) {
        Tensor *model = tensor_on_device(1 << 22);
        printf("trial %d: %f\n", trial, tensor_item(model));
        tensor_move_to_host(model);
    }
    return 0;
}
