// Loads NVML at run time. NVML and CUDA may number devices differently, so figures are summed over devices
// and matched to a trace by pid. A container may hide the pid, which leaves the figure for the whole machine.
#include "confirm/launch/nvml.h"

#include "confirm/launch/nvml_abi.h"
#include "runtime/trace_format.h"

#include <dlfcn.h>

enum { MOST_PROCESSES = 256 };

// Each call returns 0 for success.
struct Nvml {
    int (*shut_down)(void);
    int (*device_at)(unsigned index, void **device);
    int (*memory_of)(void *device, NvmlMemory *memory);
    int (*processes_of)(void *device, unsigned *count, NvmlProcess *processes); // may be NULL
    unsigned device_count;
};

// The library stays loaded, since it may have started threads.
Nvml *nvml_open(void) {
    const char *chosen = g_getenv("GPULINT_NVML");
    void *library = dlopen(chosen && *chosen ? chosen : "libnvidia-ml.so.1", RTLD_LAZY);
    if (!library) return NULL;
    int (*start)(void) = dlsym(library, "nvmlInit_v2");
    int (*count_devices)(unsigned *) = dlsym(library, "nvmlDeviceGetCount_v2");
    Nvml nvml = {.shut_down = dlsym(library, "nvmlShutdown"),
                 .device_at = dlsym(library, "nvmlDeviceGetHandleByIndex_v2"),
                 .memory_of = dlsym(library, "nvmlDeviceGetMemoryInfo"),
                 .processes_of = dlsym(library, "nvmlDeviceGetComputeRunningProcesses_v3")};
    if (!nvml.processes_of) nvml.processes_of = dlsym(library, "nvmlDeviceGetComputeRunningProcesses_v2");
    if (!start || !count_devices || !nvml.shut_down || !nvml.device_at || !nvml.memory_of || start() != 0)
        return NULL;
    if (count_devices(&nvml.device_count) == 0 && nvml.device_count > 0) return g_memdup2(&nvml, sizeof nvml);
    nvml.shut_down();
    return NULL;
}

void nvml_close(Nvml *nvml) {
    if (nvml) nvml->shut_down();
    g_free(nvml);
}

// A process on several devices runs out when the fullest of them does.
static void add_process(GArray *readings, const NvmlProcess *process, uint64_t free_bytes) {
    if (process->used == 0 || process->used == ~0ULL) return;
    for (size_t i = 0; i < readings->len; i++) {
        TraceRecord *reading = &g_array_index(readings, TraceRecord, i);
        if (reading->kind != SOURCE_NVML_PROCESS || reading->site != process->pid) continue;
        reading->address += process->used;
        reading->bytes = MIN(reading->bytes, free_bytes);
        return;
    }
    TraceRecord reading = {RECORD_READING, SOURCE_NVML_PROCESS, .site = process->pid,
                           .address = process->used, .bytes = free_bytes};
    g_array_append_val(readings, reading);
}

void nvml_read(Nvml *nvml, GArray *readings) {
    TraceRecord all = {RECORD_READING, SOURCE_NVML_DEVICES, .bytes = TRACE_UNKNOWN};
    bool has_figure = false;
    for (unsigned index = 0; index < nvml->device_count; index++) {
        void *device = NULL;
        NvmlMemory memory;
        if (nvml->device_at(index, &device) != 0 || nvml->memory_of(device, &memory) != 0) continue;
        has_figure = true;
        all.address += memory.used;
        if (nvml->device_count == 1) all.bytes = memory.free;
        NvmlProcess processes[MOST_PROCESSES];
        unsigned count = MOST_PROCESSES;
        if (!nvml->processes_of || nvml->processes_of(device, &count, processes) != 0) continue;
        for (unsigned i = 0; i < MIN(count, MOST_PROCESSES); i++)
            add_process(readings, &processes[i], memory.free);
    }
    if (has_figure) g_array_append_val(readings, all);
}
