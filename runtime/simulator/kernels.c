// What nvcc's generated code calls to register and launch kernels, and the calls that only concern kernels.
// They all succeed and do nothing. Most are defined without their parameters, which they do not read, so this
// file includes no CUDA header.
#include "simulator/ordering.h"
#include "simulator/simulator.h"

#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc chooses these names
#define ACCEPT(name)                                                                                         \
    STAND_IN(int, name, (void)) { return 0; }
#define SKIP(name, description)                                                                              \
    STAND_IN(int, name, (void)) {                                                                            \
        static _Atomic bool was_named;                                                                       \
        ordering_finish_all();                                                                               \
        simulator_name_call(&was_named, NOTICE_SKIPPED, description);                                        \
        return 0;                                                                                            \
    }

// A launch has its place in its stream's order, but which buffers it uses is not known.
typedef struct {
    unsigned x, y, z;
} Extent;
#define LAUNCH(name)                                                                                         \
    STAND_IN(                                                                                                \
        int, name,                                                                                           \
        (const void *kernel, Extent grid, Extent block, void **arguments, size_t shared, void *stream)) {    \
        static _Atomic bool was_named;                                                                       \
        ordering_queue(stream, NULL, NULL);                                                                  \
        simulator_name_call(&was_named, NOTICE_SKIPPED, "kernels");                                          \
        return 0;                                                                                            \
    }

// nvcc's code hands a launch's configuration to the kernel's stub through these two.
static _Thread_local void *configured_stream;

STAND_IN(unsigned, __cudaPushCallConfiguration, (Extent grid, Extent block, size_t shared, void *stream)) {
    configured_stream = stream;
    return 0;
}

STAND_IN(int, __cudaPopCallConfiguration, (Extent * grid, Extent *block, size_t *shared, void **stream)) {
    *stream = configured_stream;
    return 0;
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
ACCEPT(__cudaGetKernel)
ACCEPT(cudaFuncSetAttribute)
ACCEPT(cudaFuncSetCacheConfig)
ACCEPT(cudaMemAdvise)
ACCEPT(cudaMemPrefetchAsync)
ACCEPT(cudaMemPrefetchAsync_ptsz)
ACCEPT(cudaProfilerStart)
ACCEPT(cudaProfilerStop)
LAUNCH(__cudaLaunchKernel)
LAUNCH(__cudaLaunchKernel_ptsz)
LAUNCH(cudaLaunchKernel)
LAUNCH(cudaLaunchKernel_ptsz)
SKIP(cudaLaunchKernelExC, "kernels")
SKIP(cudaLaunchKernelExC_ptsz, "kernels")
LAUNCH(cudaLaunchCooperativeKernel)
LAUNCH(cudaLaunchCooperativeKernel_ptsz)
SKIP(cudaMemcpyToSymbol, "cudaMemcpyToSymbol")
SKIP(cudaMemcpyToSymbolAsync, "cudaMemcpyToSymbolAsync")
// NOLINTEND(bugprone-reserved-identifier)
