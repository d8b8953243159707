// Keeps the books of the simulated devices. As on a real one, pinned memory is not the device's, managed
// memory takes none of it until a kernel touches it (which is never), and a pool keeps what it was given
// back.
#include "simulator/memory.h"

#include "simulator/contents.h"
#include "simulator/pages.h"
#include "simulator/simulator.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

enum { MAX_DEVICES = 16, DEFAULT_MEMORY_MIB = 8192 };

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
    Contents contents;
    struct Buffer *previous, *next;
} Buffer;

typedef struct {
    uint64_t taken; // by pools' pages and buffers' footprints; small buffers are taken to leave no holes
    Packing packing;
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
    uint64_t mebibytes = setting("GPULINT_SIMULATED_MIB", DEFAULT_MEMORY_MIB, TRACE_MOST_DEVICE_BYTES >> 20);
    machine.capacity = setting(TRACE_DEVICE_BYTES_VARIABLE, mebibytes << 20, TRACE_MOST_DEVICE_BYTES);
    pages_plan_for(machine.capacity * (size_t)machine.device_count);
    for (int i = 0; i < machine.device_count; i++) {
        add_pool(&machine.devices[i].default_pool, i);
        machine.devices[i].current_pool = &machine.devices[i].default_pool;
    }
}

__attribute__((constructor)) static void survive_forks(void) { pthread_atfork(lock, unlock, unlock); }

static void unlock_on_return(const int *unused) { unlock(); }
#define LOCKED __attribute__((cleanup(unlock_on_return), unused)) int held = (lock(), 0)

// A device that is no whole number of pages can still be filled.
static bool has_room(int device, uint64_t bytes) {
    return bytes <= machine.capacity - machine.devices[device].taken;
}

// ---- Pools

static void set_reserved(Pool *pool, uint64_t bytes) {
    machine.devices[pool->device].taken += bytes - pool->reserved;
    pool->reserved = bytes;
    pool->most_reserved = larger(pool->most_reserved, bytes);
}

static void shrink(Pool *pool, uint64_t bytes_to_keep) {
    if (bytes_to_keep < pool->reserved) set_reserved(pool, whole_pages(larger(pool->used, bytes_to_keep)));
}

static bool draw_from(Pool *pool, size_t bytes) {
    uint64_t needed = larger(whole_pages(pool->used + bytes), pool->reserved);
    if (!has_room(pool->device, needed - pool->reserved)) return false;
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

static uint64_t footprint(const Buffer *buffer) {
    TraceKind kind = buffer->kind;
    return kind == KIND_DEVICE || kind == KIND_ARRAY || kind == KIND_PHYSICAL ? pages_footprint(buffer->bytes)
                                                                              : 0;
}

static bool place(Buffer *buffer) {
    Device *device = &machine.devices[buffer->device];
    buffer->start =
        has_room(buffer->device, footprint(buffer)) ? pages_take(&device->packing, buffer->bytes) : NULL;
    if (!buffer->start) return false;
    if (buffer->pool && !draw_from(buffer->pool, buffer->bytes)) {
        pages_give_back(buffer->start, buffer->bytes);
        return false;
    }
    device->taken += footprint(buffer);
    return true;
}

static void destroy(Buffer *buffer) {
    if (buffer->kind != KIND_REGISTERED) pages_give_back(buffer->start, buffer->bytes);
    machine.devices[buffer->device].taken -= footprint(buffer);
    contents_forget(&buffer->contents);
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
                       .contents = {bytes},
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

const void *memory_start(const void *pointer, TraceKind *kind) {
    LOCKED;
    const Buffer *buffer = buffer_at(pointer);
    if (buffer) *kind = buffer->kind;
    return buffer ? buffer->start : NULL;
}

// Returns whether the range may be used. `*contents` is NULL for memory that the host reads for itself.
static bool find_range(const void *pointer, size_t bytes, Contents **contents) {
    *contents = NULL;
    if (!pages_contain(pointer)) return pointer != NULL;
    Buffer *buffer = buffer_at(pointer);
    if (!buffer) return false;
    if (buffer->kind != KIND_MANAGED && buffer->kind != KIND_PINNED) *contents = &buffer->contents;
    return bytes <= (size_t)(buffer->start + buffer->bytes - (const char *)pointer);
}

// Call without the lock, since the tracker takes its own.
static cudaError_t outcome_of_write(bool is_usable, bool is_stored) {
    static _Atomic bool was_named;
    if (!is_usable) return cudaErrorInvalidValue;
    if (!is_stored)
        simulator_name_call(&was_named, NOTICE_SKIPPED,
                            "large copies and fills (see GPULINT_SIMULATED_CONTENTS_MIB)");
    return cudaSuccess;
}

cudaError_t memory_copy(void *to, const void *from, size_t bytes) {
    if (bytes == 0) return cudaSuccess;
    Contents *target = NULL, *source = NULL;
    lock();
    bool is_usable = find_range(to, bytes, &target) && find_range(from, bytes, &source);
    bool is_stored = is_usable && contents_copy(to, target, from, source, bytes);
    unlock();
    return outcome_of_write(is_usable, is_stored);
}

cudaError_t memory_fill(void *to, const void *element, size_t element_bytes, size_t count) {
    if (count == 0) return cudaSuccess;
    Contents *target = NULL;
    lock();
    bool is_usable = count <= SIZE_MAX / element_bytes && find_range(to, count * element_bytes, &target);
    bool is_stored = is_usable && contents_fill(to, target, element, element_bytes, count);
    unlock();
    return outcome_of_write(is_usable, is_stored);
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
    uint64_t used = whole_pages(machine.devices[device_current()].taken);
    if (free_bytes) *free_bytes = larger(machine.capacity, used) - used;
    if (total) *total = machine.capacity;
}

void device_synchronise(void) {
    LOCKED;
    for (Pool *pool = machine.pools; pool; pool = pool->next)
        if (pool->device == device_current()) shrink(pool, pool->threshold);
}
