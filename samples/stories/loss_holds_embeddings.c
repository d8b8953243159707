// "I release the embeddings in every step, and they are never freed."
#include "counted.h"

#include <stdio.h>

static Variable *train_step(void) {
    Variable *embeddings = variable_new(1 << 20);
    Variable *loss = contrastive_loss(embeddings);
    variable_release(embeddings);
    return loss;
}

int main(void) {
    for (int step = 0; step < 20; step++) {
        float value = 0;
        Variable *loss = train_step();
        cudaMemcpy(&value, loss->data, sizeof value, cudaMemcpyDeviceToHost);
        printf("step %d: %f\n", step, value);
    }
    return 0;
}
