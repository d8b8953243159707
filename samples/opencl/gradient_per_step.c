// Every step makes a buffer for its gradients and never releases it: 4 MiB a step.
#include "regression.h"

int main(void) {
    Device device;
    device_open(&device);
    cl_mem weights = device_zeros(&device, WEIGHTS);
    for (int step = 0; step < STEPS; step++) {
        cl_mem gradients = device_floats(&device, WEIGHTS);
        run_kernel(&device, device.gradient, weights, gradients);
        run_kernel(&device, device.descend, weights, gradients);
    }
    print_first_weight(&device, weights);
    clReleaseMemObject(weights);
    device_close(&device);
    return 0;
}
