/* Counted buffers. A released one waits in the free list for its power of two, unless UR_NO_POOL is set. */
#include "array.h"

enum { MIN_BIN = 6, BINS = 32 };
static ur_buffer *free_lists[BINS];

static void buffer_destroy(ur_buffer *buf) {
    cudaFree(buf->ptr);
    free(buf);
}

static ur_buffer *buffer_create(int bin) {
    ur_buffer *buf = calloc(1, sizeof *buf);
    if (!buf) return NULL;
    if (cudaMalloc((void **)&buf->ptr, sizeof(float) << bin) != cudaSuccess) {
        free(buf);
        return NULL;
    }
    buf->bin = bin;
    return buf;
}

ur_buffer *ur_buffer_alloc(size_t count, int *err) {
    int bin = MIN_BIN;
    while (bin < BINS && ((size_t)1 << bin) < count) bin++;
    *err = UR_ENOMEM;
    if (bin == BINS) return NULL;
    ur_buffer *buf = free_lists[bin];
    if (buf)
        free_lists[bin] = buf->next;
    else if (!(buf = buffer_create(bin)))
        return NULL;
    buf->refcnt = 1;
    *err = UR_OK;
    return buf;
}

void ur_buffer_release(ur_buffer *buf) {
    if (--buf->refcnt != 0) return;
#ifdef UR_NO_POOL
    buffer_destroy(buf);
#else
    buf->next = free_lists[buf->bin];
    free_lists[buf->bin] = buf;
#endif
}

void ur_pool_trim(void) {
    for (int bin = MIN_BIN; bin < BINS; bin++) {
        while (free_lists[bin]) {
            ur_buffer *buf = free_lists[bin];
            free_lists[bin] = buf->next;
            buffer_destroy(buf);
        }
    }
}
