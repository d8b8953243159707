// The move gives back a new tensor: use that one, and free it.
#include "tensor.h"

#include <stdio.h>

int main(void) {
    Tensor *batch = tensor_on_host(1 << 20);
    Tensor *uploaded = tensor_to_device(batch);
    printf("on the device: %d\n", uploaded->on_device);
    tensor_free(uploaded);
    tensor_free(batch);
    return 0;
}
