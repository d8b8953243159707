// A stand-in for the static CUDA runtime and the driver under it. It is linked into the program, where no
// preload reaches it. As the real ones are documented to, it loads CUDA_INJECTION64_PATH during its first
// call, which so has no entry callback, and raises a driver call's callbacks inside each runtime call's.
#include "mock_cupti.h"
#include "mock_gpu.h"

#include <dlfcn.h>
#include <stdbool.h>

enum { CONTEXT_BYTES = 300 << 20, PAGE_BYTES = 2 << 20, MOST_WAITS = 30000 };

static MockGpu *gpu;

static void wait_to_be_read(void) {
    uint64_t wanted = gpu ? gpu->readings + 2 : 0;
    for (int waits = 0; gpu && gpu->readings < wanted && waits < MOST_WAITS; waits++) usleep(1000);
}

static void start_once(void) {
    static bool has_started;
    if (has_started) return;
    has_started = true;
    const char *path = getenv("CUDA_INJECTION64_PATH");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    int (*initialise)(void) = library ? dlsym(library, "InitializeInjection") : NULL;
    if (initialise) initialise();
    if (!(gpu = mock_gpu_open())) return;
    gpu->used = CONTEXT_BYTES;
    gpu->pid = getpid();
    wait_to_be_read();
}

#define RUNTIME(name, site)                                                                                  \
    mock_cupti_raise(CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_##name, site, &outer, 0)
#define DRIVER(name, site)                                                                                   \
    mock_cupti_raise(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_##name, site, &inner, 0)
#define CALL(runtime_name, driver_name, work)                                                                \
    RUNTIME(runtime_name, CUPTI_API_ENTER);                                                                  \
    start_once();                                                                                            \
    DRIVER(driver_name, CUPTI_API_ENTER);                                                                    \
    work;                                                                                                    \
    DRIVER(driver_name, CUPTI_API_EXIT);                                                                     \
    RUNTIME(runtime_name, CUPTI_API_EXIT);                                                                   \
    wait_to_be_read();                                                                                       \
    return cudaSuccess

static void *take(size_t bytes, bool is_on_device) {
    static uintptr_t next = (uintptr_t)1 << 40;
    size_t rounded = (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    if (gpu && is_on_device) gpu->used += rounded;
    return (void *)(next += 64 * (uintptr_t)PAGE_BYTES);
}

cudaError_t cudaMalloc(void **devPtr, size_t size) {
    cudaMalloc_v3020_params outer = {devPtr, size};
    cuMemAlloc_v2_params inner = {(CUdeviceptr *)devPtr, size};
    CALL(cudaMalloc_v3020, cuMemAlloc_v2, *devPtr = take(size, true));
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
    cudaMallocHost_v3020_params outer = {ptr, size};
    cuMemHostAlloc_params inner = {ptr, size, 0};
    CALL(cudaMallocHost_v3020, cuMemHostAlloc, *ptr = take(size, false));
}

cudaError_t cudaFree(void *devPtr) {
    cudaFree_v3020_params outer = {devPtr};
    cuMemFree_v2_params inner = {(CUdeviceptr)devPtr};
    CALL(cudaFree_v3020, cuMemFree_v2, if (gpu) gpu->used -= PAGE_BYTES);
}

cudaError_t cudaFreeHost(void *ptr) {
    cudaFreeHost_v3020_params outer = {ptr};
    cuMemFreeHost_params inner = {ptr};
    CALL(cudaFreeHost_v3020, cuMemFreeHost, (void)0);
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind) {
    cudaMemcpy_v3020_params outer = {dst, src, count, kind};
    cuMemcpyHtoD_v2_params inner = {(CUdeviceptr)dst, src, count};
    CALL(cudaMemcpy_v3020, cuMemcpyHtoD_v2, (void)0);
}
