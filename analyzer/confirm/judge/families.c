// The families of the APIs that the tracker wraps have known kinds. Any other is a library's or a project's
// own, and is made of whatever its calls acquire.
#include "confirm/judge/families.h"

#define KIND(name) (1U << KIND_##name)

enum {
    // One call frees all of these, so a family that was inferred from a release may be any of them.
    DEVICE_MEMORY = KIND(DEVICE) | KIND(POOL) | KIND(MANAGED) | KIND(GRAPH),
    ANY_MEMORY = DEVICE_MEMORY | KIND(PINNED) | KIND(PHYSICAL) | KIND(REGISTERED) | KIND(ARRAY) |
                 KIND(OPENCL) | KIND(BLOCK),
    LIBRARY_OBJECT = KIND(HANDLE) | KIND(DESCRIPTOR),
    ANY_KIND = KIND(COUNT) - 1,
    UNTRACKED = 0,
};

static unsigned kinds_of(const Acquisition *acquisition) {
    static const struct {
        const char *ids[4]; // patterns; the first row that matches counts
        unsigned kinds;
    } rows[] = {
        {{"cuda-device", "cuda-managed", "cuda-pool"}, DEVICE_MEMORY},
        {{"cu-device", "cu-managed", "cu-pool", "cublas-device"}, DEVICE_MEMORY},
        {{"cuda-pinned", "cu-pinned"}, KIND(PINNED)},
        {{"cuda-registration", "cu-registration"}, KIND(REGISTERED)},
        {{"cuda-array", "cu-array"}, KIND(ARRAY)},
        {{"cuda-stream", "cu-stream"}, KIND(STREAM)},
        {{"cuda-event", "cu-event"}, KIND(EVENT)},
        {{"cuda-memory-pool", "cu-memory-pool"}, KIND(MEMORY_POOL)},
        {{"cu-physical"}, KIND(PHYSICAL)},
        {{"cl-memory"}, KIND(OPENCL)},
        {{"cublas-*", "cudnn-*", "curand-*"}, LIBRARY_OBJECT},
        {{"cufft-*", "cusparse-*", "cusolver-*"}, LIBRARY_OBJECT},
        {{"host", "host-object", "host-array", "host-aligned"}, UNTRACKED},
    };
    for (size_t i = 0; acquisition->family && i < G_N_ELEMENTS(rows); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(rows[i].ids) && rows[i].ids[j]; j++)
            if (g_pattern_match_simple(rows[i].ids[j], acquisition->family)) return rows[i].kinds;
    return acquisition->is_memory ? ANY_MEMORY : ANY_KIND;
}

// Where a library's own call is not wrapped, all that is seen of its handle is what it acquired inside.
bool family_admits(const Acquisition *acquisition, TraceKind kind, const Stack *stack) {
    unsigned kinds = kinds_of(acquisition);
    return (kinds & 1U << kind) || (kinds == LIBRARY_OBJECT && stack->is_inside_library);
}
