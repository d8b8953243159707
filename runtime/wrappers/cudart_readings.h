// Memory readings through the CUDA runtime, which leave its error state as it was.
#ifndef GPULINT_RUNTIME_WRAPPERS_CUDART_READINGS_H
#define GPULINT_RUNTIME_WRAPPERS_CUDART_READINGS_H

#include "tracker/tracker.h"

#include <cuda_runtime_api.h>

// Only after a call has succeeded, or run out of memory.
int cudart_device(const Call *call);
// Reads the current device and its pools, if the allowance permits.
void cudart_read(const Call *call, Occasion occasion);

// Includes a pool in the readings; NULL is the current device's own.
void cudart_watch_pool(const Call *call, cudaMemPool_t pool);
void cudart_forget_pool(cudaMemPool_t pool);
bool cudart_has_pools(void);

#endif
