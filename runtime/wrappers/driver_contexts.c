// Wrappers for the driver's contexts. A context owns what was acquired while it was current, through the
// driver or the runtime, and only that ends with it.
#include "tracker/outcome.h"
#include "wrappers/wrapper.h"

#include <cuda.h>

static uint64_t current_context(void) {
    CUcontext context = NULL;
    (void)UNWRAPPED(cuCtxGetCurrent)(&context);
    return (uintptr_t)context;
}

static CUresult created(Call *call, CUresult status, const CUcontext *result) {
    outcome_check_driver(call, status);
    if (status != CUDA_SUCCESS) return status;
    tracker_set_context_query(current_context);
    tracker_record(call, (TraceRecord){RECORD_CONTEXT_CREATE, .address = (uintptr_t)*result});
    return status;
}

#define CREATION(name, parameters, arguments)                                                                \
    WRAPPER(CUresult, name, parameters) {                                                                    \
        TRACK(call, name);                                                                                   \
        return created(&call, REAL(name) arguments, result);                                                 \
    }

// clang-format off
CREATION(cuCtxCreate_v2, (CUcontext *result, unsigned flags, CUdevice device), (result, flags, device))
#if CUDA_VERSION >= 11040
CREATION(cuCtxCreate_v3, (CUcontext *result, CUexecAffinityParam *affinities, int count, unsigned flags, CUdevice device),
         (result, affinities, count, flags, device))
#endif
#if CUDA_VERSION >= 12050
CREATION(cuCtxCreate_v4, (CUcontext *result, CUctxCreateParams *parameters, unsigned flags, CUdevice device),
         (result, parameters, flags, device))
#endif
// clang-format on

// It is recorded first, as a release is, so that no thread can be given one of its addresses before that.
WRAPPER(CUresult, cuCtxDestroy_v2, (CUcontext context)) {
    TRACK(call, cuCtxDestroy_v2);
    tracker_record(&call, (TraceRecord){RECORD_CONTEXT_DESTROY, .address = (uintptr_t)context});
    return REAL(cuCtxDestroy_v2)(context);
}

WRAPPER(CUresult, cuDevicePrimaryCtxReset_v2, (CUdevice device)) {
    TRACK(call, cuDevicePrimaryCtxReset_v2);
    CUresult status = REAL(cuDevicePrimaryCtxReset_v2)(device);
    if (status != CUDA_SUCCESS) return status;
    tracker_set_reader(NULL); // a reading through the runtime would create the context again
    tracker_record(&call, (TraceRecord){RECORD_RESET, .device = (uint8_t)device});
    return status;
}
