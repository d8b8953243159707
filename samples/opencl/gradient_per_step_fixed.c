// Every step releases the buffer that it made for its gradients.
#include "regression.h"

int main(void) {
    Device device;
    device_open(&device);
    cl_mem weights = device_zeros(&device, WEIGHTS);
    for (int step = 0; step < STEPS; step++) {
        cl_mem gradients = device_floats(&device, WEIGHTS);
        run_kernel(&device, device.gradient, weights, gradients);
        run_kernel(&device, device.descend, weights, gradients);
        clReleaseMemObject(gradients);
    }
    print_first_weight(&device, weights);
    clReleaseMemObject(weights);
    device_close(&device);
    return 0;
}
