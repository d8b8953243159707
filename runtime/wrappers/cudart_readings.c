// Asks the CUDA runtime how much memory the device and its pools hold. Nothing here synchronises or trims.
#include "wrappers/cudart_readings.h"

#include "wrappers/wrapper.h"

#include <errno.h>
#include <stdatomic.h>

enum { MAX_POOLS = 64 };

static struct {
    _Atomic(cudaMemPool_t) handle;
    atomic_int device;
} pools[MAX_POOLS];
static atomic_bool has_pools;

// A call of ours that failed would replace an error that the program has yet to collect.
static bool has_pending_error(void) { return UNWRAPPED(cudaPeekAtLastError)() != cudaSuccess; }

// Only for calls made with no error pending: the error that this clears is then our own.
static bool succeeded(cudaError_t status) {
    if (status != cudaSuccess) (void)UNWRAPPED(cudaGetLastError)();
    return status == cudaSuccess;
}

int cudart_device(const Call *call) {
    int device = 0;
    if (call->is_tracked) (void)UNWRAPPED(cudaGetDevice)(&device);
    return device;
}

static uint64_t pool_figure(cudaMemPool_t pool, enum cudaMemPoolAttr attribute) {
    uint64_t value = 0;
    return succeeded(UNWRAPPED(cudaMemPoolGetAttribute)(pool, attribute, &value)) ? value : 0;
}

static void read_pools(int device) {
    uint64_t used = 0, reserved = 0;
    for (int i = 0; i < MAX_POOLS; i++) {
        cudaMemPool_t pool = pools[i].handle;
        if (!pool || pools[i].device != device) continue;
        used += pool_figure(pool, cudaMemPoolAttrUsedMemCurrent);
        reserved += pool_figure(pool, cudaMemPoolAttrReservedMemCurrent);
    }
    tracker_reading(SOURCE_POOLS, device, used, reserved > used ? reserved - used : 0);
}

static void read_now(void) {
    int device = 0, saved_errno = errno;
    size_t free_bytes = 0, total = 0;
    if (!has_pending_error() && succeeded(UNWRAPPED(cudaGetDevice)(&device)) &&
        succeeded(UNWRAPPED(cudaMemGetInfo)(&free_bytes, &total))) {
        if (has_pools) read_pools(device);
        tracker_reading(SOURCE_CUDA, device, total - free_bytes, free_bytes);
        tracker_set_reader(read_now);
    }
    errno = saved_errno;
}

void cudart_read(const Call *call, Occasion occasion) {
    if (call->is_tracked && tracker_reading_is_due(occasion)) read_now();
}

static bool is_watched(cudaMemPool_t pool) {
    for (int i = 0; i < MAX_POOLS; i++)
        if (pools[i].handle == pool) return true;
    return false;
}

void cudart_watch_pool(const Call *call, cudaMemPool_t pool) {
    if (!call->is_tracked || tracker_is_capturing() || has_pending_error()) return;
    int device = cudart_device(call);
    if (!pool && !succeeded(UNWRAPPED(cudaDeviceGetMemPool)(&pool, device))) return;
    has_pools = true;
    for (int i = 0; i < MAX_POOLS && !is_watched(pool); i++) {
        cudaMemPool_t empty = NULL;
        if (atomic_compare_exchange_strong(&pools[i].handle, &empty, pool)) pools[i].device = device;
    }
}

void cudart_forget_pool(cudaMemPool_t pool) {
    for (int i = 0; i < MAX_POOLS; i++)
        if (pools[i].handle == pool) pools[i].handle = NULL;
}

bool cudart_has_pools(void) { return has_pools; }
