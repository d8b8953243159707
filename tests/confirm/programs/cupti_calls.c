// Raises the mock CUPTI's callbacks as a driver would, for the scenario that the first argument names. With
// HAS_DESTRUCTORS the program looks like a C++ one that holds the static runtime.
#include "../mocks/mock_cupti.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define DRIVER_CALL(name, ...)                                                                               \
    raise_both(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_##name, &(name##_params){__VA_ARGS__})
#define RUNTIME_CALL(name, ...)                                                                              \
    raise_both(CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_##name, &(name##_params){__VA_ARGS__})

const char runtime_message[] = "cudaErrorCudartUnloading";
#ifdef HAS_DESTRUCTORS
void destroy_cache(void) __asm__("_ZN5CacheD2Ev");
void destroy_cache(void) {}
#endif

static void raise_both(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *parameters) {
    mock_cupti_raise(domain, id, CUPTI_API_ENTER, parameters, 0);
    mock_cupti_raise(domain, id, CUPTI_API_EXIT, parameters, 0);
}

static void allocate_on(CUstream stream, size_t bytes) {
    CUdeviceptr address = bytes << 20;
    DRIVER_CALL(cuMemAllocAsync, &address, bytes, stream);
}

// Only the buffers of 400 and 800 bytes are not the graph's.
static void capture(void) {
    CUstream first = (CUstream)16, joined = (CUstream)32, other = (CUstream)48;
    CUevent fork = (CUevent)64;
    DRIVER_CALL(cuStreamBeginCapture_v2, .hStream = first);
    allocate_on(first, 100);
    DRIVER_CALL(cuEventRecord, fork, first);
    DRIVER_CALL(cuStreamWaitEvent, joined, fork, 0);
    allocate_on(joined, 200);
    allocate_on(other, 400);
    DRIVER_CALL(cuStreamEndCapture, .hStream = first);
    allocate_on(joined, 800);
}

// As NCCL frees its memory.
static void release_retained(int releases) {
    CUmemGenericAllocationHandle handle = 7;
    DRIVER_CALL(cuMemCreate, &handle, .size = 2 << 20);
    DRIVER_CALL(cuMemRetainAllocationHandle, .handle = &handle);
    for (int i = 0; i < releases; i++) DRIVER_CALL(cuMemRelease, handle);
}

static void hold(int count, int launches_after) {
    for (int i = 1; i <= count; i++) {
        void *buffer = (void *)((uintptr_t)i << 20);
        RUNTIME_CALL(cudaMalloc_v3020, &buffer, 512);
        DRIVER_CALL(cuLaunchKernel, .f = NULL);
    }
    for (int i = 0; i < launches_after; i++) DRIVER_CALL(cuLaunchKernel, .f = NULL);
}

static void tape(int launches_after) {
    enum { STEPS = 30 };
    hold(STEPS, launches_after);
    for (int i = 1; i <= STEPS; i++) RUNTIME_CALL(cudaFree_v3020, (void *)((uintptr_t)i << 20));
}

int main(int argc, char **argv) {
    const char *tracker = getenv("CUDA_INJECTION64_PATH");
    int (*initialise)(void) = tracker ? dlsym(dlopen(tracker, RTLD_NOW), "InitializeInjection") : NULL;
    if (argc != 3 || !initialise || !initialise()) return 1;
    int number = (int)strtol(argv[2], NULL, 10);
    if (strcmp(argv[1], "capture") == 0) capture();
    if (strcmp(argv[1], "retain") == 0) release_retained(number);
    if (strcmp(argv[1], "hold") == 0) hold(number, 0);
    if (strcmp(argv[1], "tape") == 0) tape(number);
    return 0;
}
