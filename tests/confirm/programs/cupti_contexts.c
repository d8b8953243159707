// Raises the mock CUPTI's callbacks as a driver would for two contexts, each with one buffer. One context is
// destroyed, and the other's buffer is released unless there is an argument.
#include "../mocks/mock_cupti.h"

#include <dlfcn.h>
#include <stdlib.h>

#define DRIVER_CALL(name, ...) raise_both(CUPTI_DRIVER_TRACE_CBID_##name, &(name##_params){__VA_ARGS__})

static void raise_both(CUpti_CallbackId id, const void *parameters) {
    mock_cupti_raise(CUPTI_CB_DOMAIN_DRIVER_API, id, CUPTI_API_ENTER, parameters, 0);
    mock_cupti_raise(CUPTI_CB_DOMAIN_DRIVER_API, id, CUPTI_API_EXIT, parameters, 0);
}

static void allocate_in_new_context(CUcontext context, CUdeviceptr address) {
    DRIVER_CALL(cuCtxCreate_v2, .pctx = &context);
    mock_cupti_set_context(context);
    DRIVER_CALL(cuMemAlloc_v2, &address, 512);
}

int main(int argc, char **argv) {
    (void)argv;
    const char *tracker = getenv("CUDA_INJECTION64_PATH");
    int (*initialise)(void) = tracker ? dlsym(dlopen(tracker, RTLD_NOW), "InitializeInjection") : NULL;
    if (!initialise || !initialise()) return 1;
    char first, second;
    allocate_in_new_context((CUcontext)&first, 0x10000);
    allocate_in_new_context((CUcontext)&second, 0x20000);
    DRIVER_CALL(cuCtxDestroy_v2, (CUcontext)&first);
    DRIVER_CALL(cuMemcpyHtoD_v2, .dstDevice = 0x20000);
    if (argc == 1) DRIVER_CALL(cuMemFree_v2, 0x20000);
    return 0;
}
