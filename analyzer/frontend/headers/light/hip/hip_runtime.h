// HIP's runtime, and its macro for a launch.
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H

#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#ifdef __CUDA__
#define hipLaunchKernelGGL(kernel, grid, block, bytes, stream, ...) kernel<<<(grid), (block), (bytes), (stream)>>>(__VA_ARGS__)
#endif

#endif
