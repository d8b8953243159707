// tensor_to_host only copies; tensor_move_to_host frees the device's tensor too.
#include "tensor.h"

#include <stdio.h>

int main(void) {
    Tensor *weights = tensor_on_device(1 << 22);
    weights = tensor_move_to_host(weights);
    printf("first weight: %f\n", tensor_item(weights));
    tensor_free(weights);
    return 0;
}
