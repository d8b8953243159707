// A stand-in for NVML with one device. MOCK_NVML_HIDES_PIDS makes it act as in a container where another
// process also grows. Where the real nvml.h is at hand, this is compiled against it and checks our layouts.
#include "confirm/launch/nvml_abi.h"
#include "mock_gpu.h"

#include <stddef.h>

#ifdef HAVE_NVML_H
#include <nvml.h>
#define SAME_FIELD(Ours, ours, Theirs, theirs)                                                               \
    _Static_assert(sizeof(Ours) == sizeof(Theirs) && offsetof(Ours, ours) == offsetof(Theirs, theirs), #ours)
SAME_FIELD(NvmlMemory, total, nvmlMemory_t, total);
SAME_FIELD(NvmlMemory, free, nvmlMemory_t, free);
SAME_FIELD(NvmlMemory, used, nvmlMemory_t, used);
SAME_FIELD(NvmlProcess, pid, nvmlProcessInfo_t, pid);
SAME_FIELD(NvmlProcess, used, nvmlProcessInfo_t, usedGpuMemory);
#else
typedef int nvmlReturn_t;
typedef void *nvmlDevice_t;
typedef NvmlMemory nvmlMemory_t;
typedef NvmlProcess nvmlProcessInfo_t;
nvmlReturn_t nvmlInit_v2(void);
nvmlReturn_t nvmlShutdown(void);
nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *deviceCount);
nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device);
nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory);
nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *infoCount,
                                                     nvmlProcessInfo_t *infos);
#endif

#define TOTAL_BYTES (1ULL << 30)

static MockGpu *gpu;

nvmlReturn_t nvmlInit_v2(void) {
    gpu = mock_gpu_open();
    return gpu ? 0 : 9; // the driver is not loaded
}

nvmlReturn_t nvmlShutdown(void) { return 0; }

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *deviceCount) {
    *deviceCount = 1;
    return 0;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device) {
    *device = (nvmlDevice_t)gpu;
    return index == 0 ? 0 : 2;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
    uint64_t used = ((MockGpu *)device)->used * (getenv("MOCK_NVML_HIDES_PIDS") ? 2 : 1);
    *memory = (nvmlMemory_t){.total = TOTAL_BYTES, .free = TOTAL_BYTES - used, .used = used};
    return 0;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *infoCount,
                                                     nvmlProcessInfo_t *infos) {
    MockGpu *state = (MockGpu *)device;
    *infoCount = state->pid != 0;
    infos[0] = (nvmlProcessInfo_t){getenv("MOCK_NVML_HIDES_PIDS") ? 1 : state->pid, state->used, 0, 0};
    state->readings++;
    return 0;
}
