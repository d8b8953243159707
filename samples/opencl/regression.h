// What the two OpenCL samples share: a device, and the kernels of a linear model fitted by gradient descent.
#ifndef SAMPLES_OPENCL_REGRESSION_H
#define SAMPLES_OPENCL_REGRESSION_H

#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { WEIGHTS = 1 << 20, STEPS = 50 };

typedef struct {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel gradient, descend;
} Device;

static inline void check(cl_int status) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "OpenCL error %d\n", status);
    exit(EXIT_FAILURE);
}

// Each weight is pulled towards 3, by the gradient of its squared error.
static inline void device_open(Device *device) {
    const char *source = "kernel void gradient(global const float *weights, global float *gradients) {\n"
                         "    gradients[get_global_id(0)] = 2 * (weights[get_global_id(0)] - 3);\n"
                         "}\n"
                         "kernel void descend(global float *weights, global const float *gradients) {\n"
                         "    weights[get_global_id(0)] -= 0.1f * gradients[get_global_id(0)];\n"
                         "}\n";
    cl_platform_id platform;
    cl_device_id id;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, NULL));
    device->context = clCreateContext(NULL, 1, &id, NULL, NULL, &status);
    check(status);
    device->queue = clCreateCommandQueue(device->context, id, 0, &status);
    check(status);
    device->program = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    check(status);
    check(clBuildProgram(device->program, 1, &id, "", NULL, NULL));
    device->gradient = clCreateKernel(device->program, "gradient", &status);
    check(status);
    device->descend = clCreateKernel(device->program, "descend", &status);
    check(status);
}

static inline void device_close(Device *device) {
    clReleaseCommandQueue(device->queue);
    clReleaseKernel(device->descend);
    clReleaseKernel(device->gradient);
    clReleaseProgram(device->program);
    clReleaseContext(device->context);
}

static inline cl_mem device_floats(const Device *device, size_t count) {
    cl_int status;
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, count * sizeof(float), NULL, &status);
    check(status);
    return buffer;
}

static inline cl_mem device_zeros(const Device *device, size_t count) {
    const float zero = 0;
    cl_mem buffer = device_floats(device, count);
    check(clEnqueueFillBuffer(device->queue, buffer, &zero, sizeof zero, 0, count * sizeof zero, 0, NULL, NULL));
    return buffer;
}

static inline void run_kernel(const Device *device, cl_kernel kernel, cl_mem weights, cl_mem gradients) {
    const size_t items = WEIGHTS;
    check(clSetKernelArg(kernel, 0, sizeof weights, &weights));
    check(clSetKernelArg(kernel, 1, sizeof gradients, &gradients));
    check(clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    check(clFinish(device->queue));
}

static inline void print_first_weight(const Device *device, cl_mem weights) {
    float weight;
    check(clEnqueueReadBuffer(device->queue, weights, CL_TRUE, 0, sizeof weight, &weight, 0, NULL, NULL));
    printf("weight %.3f\n", weight);
}

#endif
