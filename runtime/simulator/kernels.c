// What nvcc's generated code calls to register and launch kernels, and the calls that only concern kernels.
// They all succeed and do nothing. Most are defined without their parameters, which they do not read, so this
// file includes no CUDA header.
#include "simulator/simulator.h"

#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc chooses these names
#define ACCEPT(name)                                                                                         \
    STAND_IN(int, name, (void)) { return 0; }
#define SKIP(name, description)                                                                              \
    STAND_IN(int, name, (void)) {                                                                            \
        static _Atomic bool was_named;                                                                       \
        simulator_name_call(&was_named, NOTICE_SKIPPED, description);                                        \
        return 0;                                                                                            \
    }

STAND_IN(void **, __cudaRegisterFatBinary, (void *binary)) {
    static void *module;
    return &module;
}

STAND_IN(char, __cudaInitModule, (void **module)) { return 1; }

// A __managed__ variable is reached through a pointer that the runtime fills in.
STAND_IN(void, __cudaRegisterManagedVar,
         (void **module, void **pointer, char *address, const char *name, int is_extern, size_t bytes)) {
    *pointer = calloc(1, bytes);
}

// clang-format off
ACCEPT(__cudaRegisterFatBinaryEnd)
ACCEPT(__cudaUnregisterFatBinary)
ACCEPT(__cudaRegisterFunction)
ACCEPT(__cudaRegisterVar)
ACCEPT(__cudaRegisterHostVar)
ACCEPT(__cudaPushCallConfiguration)
ACCEPT(__cudaPopCallConfiguration)
ACCEPT(__cudaGetKernel)
ACCEPT(cudaFuncSetAttribute)
ACCEPT(cudaFuncSetCacheConfig)
ACCEPT(cudaMemAdvise)
ACCEPT(cudaMemPrefetchAsync)
ACCEPT(cudaMemPrefetchAsync_ptsz)
ACCEPT(cudaProfilerStart)
ACCEPT(cudaProfilerStop)
SKIP(__cudaLaunchKernel, "kernels")
SKIP(__cudaLaunchKernel_ptsz, "kernels")
SKIP(cudaLaunchKernel, "kernels")
SKIP(cudaLaunchKernel_ptsz, "kernels")
SKIP(cudaLaunchKernelExC, "kernels")
SKIP(cudaLaunchKernelExC_ptsz, "kernels")
SKIP(cudaLaunchCooperativeKernel, "kernels")
SKIP(cudaLaunchCooperativeKernel_ptsz, "kernels")
SKIP(cudaMemcpyToSymbol, "cudaMemcpyToSymbol")
SKIP(cudaMemcpyToSymbolAsync, "cudaMemcpyToSymbolAsync")
// NOLINTEND(bugprone-reserved-identifier)
