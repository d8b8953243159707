// "I moved the batch to the GPU, and it is still on the host."
#include "tensor.h"

#include <stdio.h>

int main(void) {
    Tensor *batch = tensor_on_host(1 << 20);
    tensor_to_device(batch);
    printf("on the device: %d\n", batch->on_device);
    tensor_free(batch);
    return 0;
}
