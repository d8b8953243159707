// Counts the kernels and graphs that the CUDA runtime launches.
#include "wrappers/launches.h"

#include <cuda_runtime_api.h>

// clang-format off
LAUNCH_AND_PER_THREAD(cudaError_t, cudaLaunchKernel,
                      (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared, cudaStream_t stream),
                      (kernel, grid, block, arguments, shared, stream))
LAUNCH_AND_PER_THREAD(cudaError_t, cudaGraphLaunch, (cudaGraphExec_t graph, cudaStream_t stream), (graph, stream))
#if CUDART_VERSION >= 11080
LAUNCH_AND_PER_THREAD(cudaError_t, cudaLaunchKernelExC,
                      (const cudaLaunchConfig_t *configuration, const void *kernel, void **arguments),
                      (configuration, kernel, arguments))
#endif
#if CUDART_VERSION >= 13000
// What nvcc makes of `kernel<<<grid, block>>>()`.
LAUNCH_AND_PER_THREAD(cudaError_t, __cudaLaunchKernel,
                      (cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments, size_t shared, cudaStream_t stream),
                      (kernel, grid, block, arguments, shared, stream))
#endif
// clang-format on
