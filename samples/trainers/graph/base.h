// Error checks, reference counts and the process-wide context.
#ifndef BASE_H
#define BASE_H

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                          \
            exit(EXIT_FAILURE);                                                                              \
        }                                                                                                    \
    } while (0)
#define CUDA_CHECK(call) REQUIRE((call) == cudaSuccess)
#define BLAS_CHECK(call) REQUIRE((call) == CUBLAS_STATUS_SUCCESS)

// A counted object starts with a Header. Its creator holds the first reference, and DECREF is true for the
// last.
#ifdef SINGLE_THREADED
typedef struct {
    int refs;
} Header;
#define INIT_REF(object) ((object)->header.refs = 1)
#define INCREF(object) ((object)->header.refs++)
#define DECREF(object) (--(object)->header.refs == 0)
#else
#include <stdatomic.h>
typedef struct {
    atomic_int refs;
} Header;
#define INIT_REF(object) atomic_init(&(object)->header.refs, 1)
#define INCREF(object) atomic_fetch_add_explicit(&(object)->header.refs, 1, memory_order_relaxed)
#define DECREF(object) (atomic_fetch_sub_explicit(&(object)->header.refs, 1, memory_order_acq_rel) == 1)
#endif

static inline void *checked_calloc(size_t count, size_t size) {
    void *block = calloc(count, size);
    REQUIRE(block);
    return block;
}

void context_init(void);
void context_shutdown(void);
cudaStream_t current_stream(void);
cublasHandle_t current_blas(void);
float *context_workspace(size_t count); // valid until the next call
float *context_staging(void);           // one pinned float, for reading a scalar back

#endif
