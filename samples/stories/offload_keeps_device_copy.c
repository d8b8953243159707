// "I offloaded the weights to the host, and nvidia-smi did not move."
#include "tensor.h"

#include <stdio.h>

int main(void) {
    Tensor *weights = tensor_on_device(1 << 22);
    weights = tensor_to_host(weights);
    printf("first weight: %f\n", tensor_item(weights));
    tensor_free(weights);
    return 0;
}
