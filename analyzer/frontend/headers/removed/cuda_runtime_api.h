// The runtime's header, and what has been removed from it. While it is read, one member of cudaDeviceProp stands
// for a list that puts the removed members back.
#pragma push_macro("memoryBusWidth")
#if GPULINT_CUDA_VERSION >= 13000
#define memoryBusWidth memoryBusWidth, clockRate, memoryClockRate, computeMode, deviceOverlap, kernelExecTimeoutEnabled, maxTexture1DLinear
#endif
#include_next <cuda_runtime_api.h>
#pragma pop_macro("memoryBusWidth")

#include "gpulint_runtime_removed.h"
