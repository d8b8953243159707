// Keeps the books of the simulated devices. As on a real one, pinned memory is not the device's, managed
// memory takes none of it until a kernel touches it (which is never), and a pool keeps what it was given
// back.
#include "simulator/memory.h"

#include "simulator/pages.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_DEVICES = 16, DEFAULT_MEMORY_MIB = 8192, MAX_MEMORY_MIB = 1 << 18 };

struct CUmemPoolHandle_st {
    Pool *next;
    int device;
    uint64_t used, reserved, threshold, most_used, most_reserved;
};

typedef struct Buffer {
    char *start;
    size_t bytes;
    TraceKind kind;
    int device;
    Context context;
    unsigned references;
    Pool *pool;
    struct Buffer *previous, *next;
} Buffer;

typedef struct {
    uint64_t used;
    Packing own_pages, other_pages;
    Pool default_pool, *current_pool;
} Device;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
    int device_count;
    uint64_t capacity; // of each device
    Device devices[MAX_DEVICES];
    Pool *pools;
    Buffer *buffers;
    void *by_address; // the same buffers, as a tsearch tree
} machine;

static uint64_t whole_pages(uint64_t bytes) { return (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES; }
static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static uint64_t setting(const char *variable, uint64_t otherwise, uint64_t most) {
    const char *text = getenv(variable);
    uint64_t value = text ? strtoull(text, NULL, 10) : 0;
    return value == 0 ? otherwise : value < most ? value : most;
}

static void add_pool(Pool *pool, int device) {
    *pool = (Pool){.next = machine.pools, .device = device};
    machine.pools = pool;
}

static void unlock(void) { pthread_mutex_unlock(&mutex); }

static void lock(void) {
    pthread_mutex_lock(&mutex);
    if (machine.device_count) return;
    machine.device_count = (int)setting("GPULINT_SIMULATED_DEVICES", 1, MAX_DEVICES);
    machine.capacity = setting("GPULINT_SIMULATED_MIB", DEFAULT_MEMORY_MIB, MAX_MEMORY_MIB) << 20;
    for (int i = 0; i < machine.device_count; i++) {
        add_pool(&machine.devices[i].default_pool, i);
        machine.devices[i].current_pool = &machine.devices[i].default_pool;
    }
}

__attribute__((constructor)) static void survive_forks(void) { pthread_atfork(lock, unlock, unlock); }

static void unlock_on_return(const int *unused) { unlock(); }
#define LOCKED __attribute__((cleanup(unlock_on_return), unused)) int held = (lock(), 0)

// ---- Pools

static void set_reserved(Pool *pool, uint64_t bytes) {
    machine.devices[pool->device].used += bytes - pool->reserved;
    pool->reserved = bytes;
    pool->most_reserved = larger(pool->most_reserved, bytes);
}

static void shrink(Pool *pool, uint64_t bytes_to_keep) {
    if (bytes_to_keep < pool->reserved) set_reserved(pool, whole_pages(larger(pool->used, bytes_to_keep)));
}

static bool draw_from(Pool *pool, size_t bytes) {
    uint64_t needed = larger(whole_pages(pool->used + bytes), pool->reserved);
    if (machine.devices[pool->device].used + (needed - pool->reserved) > machine.capacity) return false;
    set_reserved(pool, needed);
    pool->used += bytes;
    pool->most_used = larger(pool->most_used, pool->used);
    return true;
}

Pool *pool_default(int device) {
    LOCKED;
    return device >= 0 && device < machine.device_count ? &machine.devices[device].default_pool : NULL;
}

Pool *pool_current(int device) {
    LOCKED;
    return device >= 0 && device < machine.device_count ? machine.devices[device].current_pool : NULL;
}

void pool_make_current(int device, Pool *pool) {
    LOCKED;
    machine.devices[device].current_pool = pool;
}

// A pool's record is never freed, since its buffers may outlive it.
Pool *pool_create(void) {
    LOCKED;
    Pool *pool = malloc(sizeof *pool);
    if (pool) add_pool(pool, device_current());
    return pool;
}

void pool_trim(Pool *pool, size_t bytes_to_keep) {
    LOCKED;
    shrink(pool, bytes_to_keep);
}

void pool_set_threshold(Pool *pool, uint64_t bytes) {
    LOCKED;
    pool->threshold = bytes;
}

uint64_t pool_attribute(Pool *pool, enum cudaMemPoolAttr attribute) {
    LOCKED;
    switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold: return pool->threshold;
    case cudaMemPoolAttrReservedMemCurrent: return pool->reserved;
    case cudaMemPoolAttrReservedMemHigh: return pool->most_reserved;
    case cudaMemPoolAttrUsedMemCurrent: return pool->used;
    case cudaMemPoolAttrUsedMemHigh: return pool->most_used;
    default: return 1; // the reuse policies, which are all on
    }
}

// ---- Buffers

// Overlapping ranges are equal, so a search for one byte finds the buffer around it.
static int compare_ranges(const void *left, const void *right) {
    const Buffer *a = left, *b = right;
    return a->start + a->bytes <= b->start ? -1 : a->start >= b->start + b->bytes;
}

static Buffer *buffer_at(const void *pointer) {
    Buffer probe = {.start = (char *)pointer, .bytes = 1};
    Buffer **node = (Buffer **)tfind(&probe, &machine.by_address, compare_ranges);
    return node ? *node : NULL;
}

static bool takes_own_pages(TraceKind kind) {
    return kind == KIND_DEVICE || kind == KIND_ARRAY || kind == KIND_PHYSICAL;
}

static bool place(Buffer *buffer) {
    Device *device = &machine.devices[buffer->device];
    bool is_counted = takes_own_pages(buffer->kind);
    long pages = 0;
    buffer->start = pages_take(is_counted ? &device->own_pages : &device->other_pages, buffer->bytes, &pages);
    if (!buffer->start) return false;
    uint64_t growth = is_counted ? (uint64_t)pages * PAGE_BYTES : 0;
    if (device->used + growth > machine.capacity ||
        (buffer->pool && !draw_from(buffer->pool, buffer->bytes))) {
        pages_give_back(buffer->start, buffer->bytes, &pages);
        return false;
    }
    device->used += growth;
    return true;
}

static void destroy(Buffer *buffer) {
    long pages = 0;
    if (buffer->kind != KIND_REGISTERED) pages_give_back(buffer->start, buffer->bytes, &pages);
    if (takes_own_pages(buffer->kind)) machine.devices[buffer->device].used -= (uint64_t)-pages * PAGE_BYTES;
    if (buffer->pool) buffer->pool->used -= buffer->bytes;
    tdelete(buffer, &machine.by_address, compare_ranges);
    *(buffer->previous ? &buffer->previous->next : &machine.buffers) = buffer->next;
    if (buffer->next) buffer->next->previous = buffer->previous;
    free(buffer);
}

// `*start` is NULL for a buffer that needs pages.
static cudaError_t add_buffer(void **start, size_t bytes, TraceKind kind, Pool *pool) {
    Buffer *buffer = malloc(sizeof *buffer);
    if (!buffer) return cudaErrorMemoryAllocation;
    *buffer = (Buffer){*start,
                       bytes,
                       kind,
                       device_current(),
                       context_current(),
                       .references = 1,
                       .pool = pool,
                       .next = machine.buffers};
    if (!buffer->start && !place(buffer)) {
        free(buffer);
        return cudaErrorMemoryAllocation;
    }
    if (buffer->next) buffer->next->previous = buffer;
    machine.buffers = buffer;
    if (!tsearch(buffer, &machine.by_address, compare_ranges)) {
        destroy(buffer);
        return cudaErrorMemoryAllocation;
    }
    *start = buffer->start;
    return cudaSuccess;
}

cudaError_t memory_allocate(void **result, size_t bytes, TraceKind kind, Pool *pool) {
    if (!result || (bytes == 0 && kind == KIND_MANAGED)) return cudaErrorInvalidValue;
    LOCKED;
    if (kind == KIND_POOL && !pool) pool = machine.devices[device_current()].current_pool;
    void *start = NULL;
    cudaError_t status = bytes ? add_buffer(&start, bytes, kind, pool) : cudaSuccess;
    if (status == cudaSuccess) *result = start;
    return status;
}

cudaError_t memory_register(void *pointer, size_t bytes) {
    if (!pointer || !bytes || bytes > UINTPTR_MAX - (uintptr_t)pointer) return cudaErrorInvalidValue;
    LOCKED;
    if (pages_contain(pointer)) return cudaErrorInvalidValue;
    if (tfind(&(Buffer){.start = pointer, .bytes = bytes}, &machine.by_address, compare_ranges))
        return cudaErrorHostMemoryAlreadyRegistered;
    return add_buffer(&pointer, bytes, KIND_REGISTERED, NULL);
}

cudaError_t memory_allocate_rows(void **result, size_t *pitch, size_t width, size_t rows) {
    size_t padded = (width + PITCH_UNIT - 1) / PITCH_UNIT * PITCH_UNIT, bytes = 0;
    if (!pitch) return cudaErrorInvalidValue;
    if (padded < width || __builtin_mul_overflow(padded, rows, &bytes)) return cudaErrorMemoryAllocation;
    *pitch = padded;
    return memory_allocate(result, bytes, KIND_DEVICE, NULL);
}

cudaError_t memory_free(void *pointer, TraceKind kind) {
    if (!pointer) return cudaSuccess;
    LOCKED;
    Buffer *buffer = buffer_at(pointer);
    if (!buffer && kind == KIND_REGISTERED) return cudaErrorHostMemoryNotRegistered;
    if (!buffer || buffer->start != pointer) return cudaErrorInvalidValue;
    if (kind == KIND_DEVICE ? buffer->kind > KIND_MANAGED : buffer->kind != kind)
        return cudaErrorInvalidValue;
    if (--buffer->references == 0) destroy(buffer);
    return cudaSuccess;
}

void memory_free_context(Context context) {
    LOCKED;
    for (Buffer *buffer = machine.buffers, *next; buffer; buffer = next) {
        next = buffer->next;
        if (buffer->context == context && !buffer->pool && buffer->kind != KIND_PHYSICAL) destroy(buffer);
    }
}

cudaError_t memory_retain(void *pointer) {
    LOCKED;
    Buffer *buffer = buffer_at(pointer);
    if (!buffer || buffer->kind != KIND_PHYSICAL) return cudaErrorInvalidValue;
    buffer->references++;
    return cudaSuccess;
}

bool memory_describe(const void *pointer, TraceKind *kind, int *device) {
    LOCKED;
    const Buffer *buffer = buffer_at(pointer);
    if (!buffer) return false;
    *kind = buffer->kind;
    *device = buffer->device;
    return true;
}

static bool is_usable(const void *pointer, size_t bytes) {
    LOCKED;
    if (!pages_contain(pointer)) return pointer != NULL;
    const Buffer *buffer = buffer_at(pointer);
    return buffer && bytes <= (size_t)(buffer->start + buffer->bytes - (const char *)pointer);
}

cudaError_t memory_copy(void *to, const void *from, size_t bytes) {
    if (bytes == 0) return cudaSuccess;
    if (!is_usable(to, bytes) || !is_usable(from, bytes)) return cudaErrorInvalidValue;
    memmove(to, from, bytes);
    return cudaSuccess;
}

// Whole pages are dropped and not written, so that a large cleared buffer costs the host nothing.
static void clear(char *start, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), head = -(uintptr_t)start % page;
    size_t middle = bytes > head ? (bytes - head) / page * page : 0;
    if (middle < PAGE_BYTES / 8 || !pages_contain(start) ||
        madvise(start + head, middle, MADV_DONTNEED) != 0) {
        memset(start, 0, bytes);
        return;
    }
    memset(start, 0, head);
    memset(start + head + middle, 0, bytes - head - middle);
}

cudaError_t memory_fill(void *to, const void *element, size_t element_bytes, size_t count) {
    if (count == 0) return cudaSuccess;
    if (count > SIZE_MAX / element_bytes || !is_usable(to, count * element_bytes))
        return cudaErrorInvalidValue;
    unsigned char first = *(const unsigned char *)element;
    if (element_bytes > 1) {
        for (size_t i = 0; i < count; i++) memcpy((char *)to + i * element_bytes, element, element_bytes);
    } else if (first) {
        memset(to, first, count);
    } else {
        clear(to, count);
    }
    return cudaSuccess;
}

// ---- Devices

int device_count(void) {
    LOCKED;
    return machine.device_count;
}

int device_current(void) { return context_device(context_current()); }

cudaError_t device_select(int device) {
    if (device < 0 || device >= device_count()) return cudaErrorInvalidDevice;
    context_set_current(context_primary(device));
    return cudaSuccess;
}

void device_memory(size_t *free_bytes, size_t *total) {
    LOCKED;
    if (free_bytes) *free_bytes = machine.capacity - machine.devices[device_current()].used;
    if (total) *total = machine.capacity;
}

void device_synchronise(void) {
    LOCKED;
    for (Pool *pool = machine.pools; pool; pool = pool->next)
        if (pool->device == device_current()) shrink(pool, pool->threshold);
}
