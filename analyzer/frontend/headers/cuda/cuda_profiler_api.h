// Starting and stopping the profiler.
#ifndef __CUDA_PROFILER_API_H__
#define __CUDA_PROFILER_API_H__

#include <driver_types.h>

#ifdef __cplusplus
extern "C" {
#endif
cudaError_t cudaProfilerStart(void), cudaProfilerStop(void);
#ifdef __cplusplus
}
#endif

#endif
