// "I clear the model after each fold, and memory still grows."
#include "tensor.h"

#include <stdio.h>

static void clear_model(Tensor *model) {
    model = NULL;
    cudaDeviceSynchronize();
}

int main(void) {
    for (int fold = 0; fold < 5; fold++) {
        Tensor *model = tensor_on_device(1 << 22);
        printf("fold %d: %f\n", fold, tensor_item(model));
        clear_model(model);
    }
    return 0;
}
