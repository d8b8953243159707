// Moving is not freeing: the copy on the host needs its own release.
#include "tensor.h"

#include <stdio.h>

int main(void) {
    for (int trial = 0; trial < 8; trial++) {
        Tensor *model = tensor_on_device(1 << 22);
        printf("trial %d: %f\n", trial, tensor_item(model));
        model = tensor_move_to_host(model);
        tensor_free(model);
    }
    return 0;
}
