// The simulated devices' memory. Every function is thread-safe; those that can fail return a cudaError_t,
// whose numbers the driver shares.
#ifndef GPULINT_RUNTIME_SIMULATOR_MEMORY_H
#define GPULINT_RUNTIME_SIMULATOR_MEMORY_H

#include "simulator/contexts.h"
#include "trace_format.h"

#include <cuda_runtime_api.h>

enum { PAGE_BYTES = 2 << 20, PITCH_UNIT = 512 };

typedef struct CUmemPoolHandle_st Pool;

int device_count(void);
int device_current(void);
// Makes the device's primary context current.
cudaError_t device_select(int device);
void device_memory(size_t *free_bytes, size_t *total);
// Lets the pools give back what exceeds their thresholds.
void device_synchronise(void);

// `pool` is for KIND_POOL, where NULL means the device's current pool.
cudaError_t memory_allocate(void **result, size_t bytes, TraceKind kind, Pool *pool);
cudaError_t memory_allocate_rows(void **result, size_t *pitch, size_t width, size_t rows);
// `kind` is KIND_DEVICE for all that cudaFree accepts.
cudaError_t memory_free(void *pointer, TraceKind kind);
// Frees all that a context owns. Pool and physical memory belong to none.
void memory_free_context(Context context);
// Pins a range of the program's own memory, until memory_free is called for KIND_REGISTERED.
cudaError_t memory_register(void *pointer, size_t bytes);
// Adds a reference to physical memory, which memory_free takes away.
cudaError_t memory_retain(void *pointer);
// Returns false for host memory that is not pinned, and for what is not allocated.
bool memory_describe(const void *pointer, TraceKind *kind, int *device);
// The start of the buffer that the pointer leads into, or NULL.
const void *memory_start(const void *pointer, TraceKind *kind);
// These fail where a range is released or runs past its buffer's end.
cudaError_t memory_copy(void *to, const void *from, size_t bytes);
cudaError_t memory_fill(void *to, const void *element, size_t element_bytes, size_t count);

Pool *pool_default(int device);
Pool *pool_current(int device);
void pool_make_current(int device, Pool *pool);
Pool *pool_create(void);
void pool_trim(Pool *pool, size_t bytes_to_keep);
void pool_set_threshold(Pool *pool, uint64_t bytes);
uint64_t pool_attribute(Pool *pool, enum cudaMemPoolAttr attribute);

#endif
